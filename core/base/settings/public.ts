import { z } from "zod";
import { aCount } from "../shapes.ts";
import { cap, gate } from "./loosening.ts";

const directory = z
  .strictObject({
    enabled: z.boolean().default(true).describe("Whether the site has a directory and profile pages."),
    approval: gate(z.boolean().default(true).describe("Every profile that the agent drafts waits for a person.")),
    draftsPerDay: cap(aCount.default(10).describe("Full profiles that the agent drafts in a day.")),
  })
  .prefault({});

const transparency = z
  .strictObject({
    enabled: z
      .boolean()
      .default(true)
      .describe("Whether schedule, caps, rules, lessons, reports, changelog and `/api/agent-status` are public."),
  })
  .prefault({});

const proposals = z
  .strictObject({
    enabled: z.boolean().default(true).describe("Whether the site has a form for proposals."),
    perDay: cap(aCount.default(50).describe("Proposals that are taken in a day.")),
    perSender: cap(aCount.default(5).describe("Proposals that are taken in a day from one network address.")),
    retentionDays: cap(
      z.int().min(7).max(3650).default(90).describe("How long the text of a closed proposal is kept."),
    ),
    turnstileSiteKey: z
      .string()
      .regex(/^[\w-]{10,100}$/, "use the widget's site key")
      .optional()
      .describe("Turns Turnstile on, with the secret TURNSTILE_SECRET. The form then needs script."),
  })
  .prefault({});

const announcements = z
  .strictObject({
    webhook: z
      .url({ protocol: /^https$/, error: "use an https address" })
      .max(500)
      .optional()
      .describe("Gets one signed request for each new article that is live."),
  })
  .prefault({});

export const publicSettings = { directory, transparency, proposals, announcements };
