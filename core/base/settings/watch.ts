import { z } from "zod";
import { cap, free } from "./loosening.ts";

const days = z.int().min(1).max(3650);

const watch = z
  .strictObject({
    hungAfterHours: cap(
      z.int().min(1).max(100_000).default(72).describe("When the canary alerts about an item on the worklist."),
    ),
    fixesPerDay: cap(z.int().min(0).max(5).default(5).describe("What the healer may mend, retry or propose in a day.")),
  })
  .prefault({});

// A shorter time destroys records and a longer one keeps personal data, so either takes a person.
const retention = z
  .strictObject({
    transcriptDays: days.default(90).describe("How long the steps of a run and what was said in them are kept."),
    idleRunDays: days
      .default(14)
      .describe("How long the slots and follow-up runs are kept that found no work, were skipped or were missed."),
    snapshotDays: free(days.default(7).describe("How long the files are kept from which a release was built.")),
  })
  .prefault({});

export const watchSettings = { watch, retention };
