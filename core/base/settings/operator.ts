import { z } from "zod";
import { free, gate } from "./loosening.ts";

export const aClock = z
  .string()
  .regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'use a time such as "07:30"')
  .meta({ format: "clock" });

export const approvals = z
  .strictObject({
    gatherHours: free(
      z
        .number()
        .min(0)
        .max(168)
        .default(24)
        .describe(
          "How long the agent's suggestions gather into a batch before you are asked, unless 20 are there sooner.",
        ),
    ),
    remindAfterHours: free(z.number().positive().max(10_000).default(24).describe("When the one reminder is sent.")),
    parkAfterHours: free(z.number().positive().max(10_000).default(72).describe("Counted from the reminder.")),
  })
  .prefault({});

export const tokens = z
  .strictObject({
    approveWording: gate(
      z
        .boolean()
        .default(true)
        .describe("Whether a token's change to the text of a playbook, rule or template waits for an admin."),
    ),
    approveSources: gate(
      z
        .boolean()
        .default(true)
        .describe("Whether an article waits for a person if it cites a feed or file that a token added."),
    ),
  })
  .prefault({});

export const notifications = z
  .strictObject({
    ntfy: z
      .strictObject({
        server: z
          .url({ protocol: /^https$/ })
          .default("https://ntfy.sh")
          .describe("The hosted ntfy, or your own."),
        topic: z
          .string()
          .regex(/^[\w-]{1,64}$/, "use letters, digits, - and _")
          .optional()
          .describe("Without a topic no push is sent."),
      })
      .prefault({}),
    digestMinutes: free(
      z.int().min(0).max(1440).default(60).describe("How long the first item waits for others to share its digest."),
    ),
    quietHours: free(
      z
        .strictObject({
          from: aClock.default("21:00").describe("No digest is sent from this time. Alerts are."),
          to: aClock.default("07:00").describe("The end of the quiet hours."),
        })
        .prefault({}),
    ),
  })
  .prefault({});
