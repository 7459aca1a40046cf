import { z } from "zod";
import { aCount } from "../shapes.ts";
import { allowance, cap, free, gate } from "./loosening.ts";
import { aClock } from "./operator.ts";

function aWindow(from: string, to: string, workingDaysOnly: boolean) {
  return z
    .strictObject({
      from: aClock.default(from).describe("When it opens, in local time."),
      to: aClock.default(to).describe("When it closes."),
      workingDaysOnly: gate(
        z.boolean().default(workingDaysOnly).describe("Closed on weekends, holidays and days off."),
      ),
    })
    .refine((window) => window.from < window.to, "a window opens before it closes, on the same day")
    .prefault({});
}

const mail = z
  .strictObject({
    operator: z
      .email()
      .toLowerCase()
      .optional()
      .describe("Gets alerts, digests and reports. Without it none is mailed."),
    copies: gate(z.boolean().default(true).describe("Sends the operator a copy of each mail that went out.")),
    perDay: cap(aCount.default(50).describe("Mails a day in all, not counting those to the operator.")),
    repliesPerThread: cap(aCount.default(3).describe("Automatic replies a day in one thread.")),
    readsPerThread: cap(
      aCount.default(10).describe("Mails a day that the model reads in one thread. A person gets the rest."),
    ),
    strangers: z
      .strictObject({
        reads: cap(aCount.default(30).describe("Mails a day that the model reads from all who wrote to us first.")),
        replies: cap(aCount.default(10).describe("Automatic replies a day to all who wrote to us first.")),
      })
      .prefault({}),
    windows: z
      .strictObject({
        outreach: aWindow("09:30", "11:30", true),
        replies: aWindow("08:00", "18:00", false),
        interviews: aWindow("11:30", "17:00", true),
      })
      .prefault({}),
    region: z.string().default("CH-ZH").describe("Whose holidays count: a canton such as CH-BE, a country, or none."),
    daysOff: z.array(z.iso.date()).max(366).default([]).describe("Your own days off, such as 2027-12-24."),
    retentionDays: cap(
      z.int().min(7).max(3650).default(90).describe("How long raw mail is kept, and transcripts that can hold mail."),
    ),
  })
  .prefault({});

const ORDER_ENTRY = /^(listed|newest|(category|city):.+|country:[A-Z]{2}|basis:(consent|customer|editorial|none))$/;

const outreach = z
  .strictObject({
    approval: gate(z.boolean().default(true).describe("Every mail waits for a person.")),
    batch: free(z.int().min(1).max(50).default(2).describe("How many drafts wait for a person at a time.")),
    perDay: cap(aCount.default(20).describe("Outreach mails a day, once warmed up.")),
    warmUpStep: cap(z.int().min(1).default(5).describe("Mails a day in the first week, and how many each week adds.")),
    restDays: z
      .int()
      .min(1)
      .max(365)
      .default(4)
      .describe("A follow-up comes more than this many days after the last mail."),
    maxEarlierAttempts: cap(
      z.int().min(0).max(10).default(3).describe("Nobody who was written to more often is tried again."),
    ),
    order: free(
      z
        .array(
          z
            .string()
            .max(120)
            .regex(
              ORDER_ENTRY,
              "use listed, newest, or one such as category:Bakery, city:Bern, country:CH or basis:consent",
            ),
        )
        .max(20)
        .default([])
        .describe(
          "Who gets a first mail first, by rules such as category:Bakery, city:Bern, country:CH, basis:consent, listed and newest.",
        ),
    ),
    allowed: allowance(
      z
        .array(z.string().regex(/^[A-Z]{2}:(editorial|none)$/, "use a country and a basis, such as CH:editorial"))
        .default([])
        .describe("Bases besides consent and customer that need no approval, by country, such as CH:editorial."),
    ),
  })
  .prefault({});

export const mailSettings = { mail, outreach };
