import { z } from "zod";
import { aCount } from "../shapes.ts";
import { cap, gate } from "./loosening.ts";

const ownField = z
  .strictObject({
    label: z.string().trim().min(1).max(80).optional(),
    type: z.enum(["text", "number", "list", "choice"]).default("text"),
    choices: z.array(z.string().trim().min(1).max(100)).min(1).max(500).optional(),
    public: z.boolean().default(false),
  })
  .refine(({ type, choices }) => type !== "choice" || choices, "give a choice its choices, as in choices: [ZH, BE]")
  .refine(
    ({ type, choices }) => !choices || type === "choice" || type === "list",
    "only a choice or a list has choices",
  );

/** The fields that an owner has declared for organisations, by name. */
export type DeclaredFields = Record<string, z.output<typeof ownField>>;

const ownFields = z
  .record(
    z.string().regex(/^[a-z][a-zA-Z0-9-]{0,39}$/, "use a name such as teamSize, and any words as label"),
    ownField,
  )
  .refine((fields) => Object.keys(fields).every((name) => !(name in {})), "a field cannot have that name")
  .refine((fields) => Object.keys(fields).length <= 100, "declare at most 100 fields")
  .refine((fields) => {
    const labels = Object.entries(fields).map(([name, { label = name }]) => label.toLowerCase());
    return new Set(labels).size === labels.length;
  }, "give each field a label of its own");

const directory = z
  .strictObject({
    enabled: z.boolean().default(true).describe("Whether the site has a directory and profile pages."),
    approval: gate(z.boolean().default(true).describe("Every profile that the agent drafts waits for a person.")),
    draftsPerDay: cap(aCount.default(10).describe("Full profiles that the agent drafts in a day.")),
    lookFor: z
      .string()
      .trim()
      .min(10)
      .max(2000)
      .optional()
      .describe(
        "Whom the directory should list, in a few sentences. It starts directory-scout, which searches the web for them.",
      ),
    findsPerDay: cap(aCount.default(10).describe("New organisations that playbooks may suggest in a day.")),
    fields: ownFields
      .default({})
      .describe("Your own fields of an organisation, by name: `label`, `type`, `choices` and `public`."),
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

export const publicSettings = { directory, transparency, proposals };
