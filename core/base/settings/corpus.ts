import { z } from "zod";
import { cap } from "./loosening.ts";

const library = z
  .strictObject({
    crossrefContact: z
      .email()
      .optional()
      .describe("An address that is sent to Crossref with each look-up, for its faster pool."),
    searchesPerDay: cap(
      z.int().min(0).default(300).describe("How many pages of results Europe PMC and OpenAlex are asked for a day."),
    ),
  })
  .prefault({});

export const corpusSettings = { library };
