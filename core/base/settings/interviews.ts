import { z } from "zod";
import { cap, free, gate } from "./loosening.ts";

export const MAX_QUESTIONS = 12;

const interviews = z
  .strictObject({
    byHandOnly: gate(z.boolean().default(false).describe("A yes to outreach goes to you and starts no interview.")),
    questions: free(
      z.int().min(1).max(MAX_QUESTIONS).default(5).describe("How many, unless the person names a number."),
    ),
    silenceDays: z
      .int()
      .min(2)
      .max(60)
      .default(7)
      .describe("Days of silence before the one reminder, and again before it rests."),
    linkDays: cap(z.int().min(1).max(90).default(30).describe("How long the link to the person's page works.")),
  })
  .prefault({});

const mentions = z
  .strictObject({
    restDays: z
      .int()
      .min(0)
      .max(365)
      .default(14)
      .describe("A further mention waits for so many days after an organisation was told of one."),
  })
  .prefault({});

export const interviewsSettings = { interviews, mentions };
