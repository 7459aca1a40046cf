import { z } from "zod";

const library = z
  .strictObject({
    crossrefContact: z
      .email()
      .optional()
      .describe("An address that is sent to Crossref with each look-up, for its faster pool."),
  })
  .prefault({});

export const corpusSettings = { library };
