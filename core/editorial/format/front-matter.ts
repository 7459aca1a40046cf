import { z } from "zod";
import { statements } from "./statements.ts";

const text = z.string().trim().min(1, "must not be empty");
const moment = z.union([z.iso.datetime({ offset: true }), z.iso.date()], "must be a date such as 2027-03-01T08:00:00Z");
const descriptionLength = "must have 50 to 160 characters";

const slug = z
  .string()
  .max(100, "must have at most 100 characters")
  .regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, "must be lower-case letters a to z and digits, joined by single hyphens");

const webAddress = z
  .url({ protocol: /^https?$/, error: "must be an http or https address" })
  .refine((url) => !/^\w+:\/+[^/?#]*@/.test(url), "must not hold a user name or password");

const reference = z
  .strictObject({
    n: z.int().positive(),
    id: text,
    title: text,
    url: webAddress.optional(),
    doi: text.regex(/^10\.[\d.]+\/\S+$/, "must be a bare DOI such as 10.1000/xyz123").optional(),
    /** The name of the owner's file. */
    file: text.optional(),
    authors: z.array(text).optional(),
    publisher: text.optional(),
    year: z.int().optional(),
    retrieved: moment,
    /** When its page was last read again and found as it is quoted. The site's build adds it. */
    seen: moment.optional(),
    /** Its page is dead, or lacks words that are quoted from it. `seen` is when it last had them. */
    lost: z.strictObject({ what: z.enum(["page", "quote"]), seen: moment }).optional(),
    preprint: z.literal(true).optional(),
    /** Set on an entry of the glossary, whose title is the term. */
    term: z.strictObject({ definition: text, forms: z.array(text) }).optional(),
  })
  .refine((source) => source.url ?? source.doi ?? source.file ?? source.term, "needs a url, a doi or a file");

const image = z.strictObject({
  id: z.string().regex(/^i_[0-9a-f]+$/),
  alt: text,
  origin: z.enum(["generated", "uploaded", "cover"]),
});

/** A person under their display name. */
const credit = z.strictObject({ name: text, url: webAddress.optional() });

/** Without a text, the site says in its own words that statements were changed. An `update` tells of new evidence, not of an error. */
const correction = z.strictObject({ date: moment, text: text.optional(), update: z.literal(true).optional() });

/** What every article states about itself. The guards and the site read it by this one schema. */
export const frontMatter = z.strictObject({
  title: text.max(200, "must have at most 200 characters"),
  /** Stands in place of the title in the browser's tab and in search results. */
  searchTitle: text.max(70, "must have at most 70 characters").optional(),
  description: z.string().trim().min(50, descriptionLength).max(160, descriptionLength),
  slug,
  category: text,
  keyword: text,
  language: z.string().regex(/^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$/, "must be a language tag such as en or de-CH"),
  published: moment,
  updated: moment.optional(),
  sources: z.array(reference).min(1, "must list at least one source"),
  /** When the literature was last searched for it. */
  searched: moment.optional(),
  desk: text.optional(),
  image: image.optional(),
  authors: z.array(credit).optional(),
  /** Who approved this wording at a gate. */
  reviewers: z.array(credit).optional(),
  /** Who answers for its assessments. */
  signature: z.strictObject({ name: text, date: moment }).optional(),
  /** Only a revision that was cleared has it. It can be large, so a file holds it as JSON below the front matter. */
  evidence: statements.optional(),
  corrections: z.array(correction).optional(),
});

export type FrontMatter = z.infer<typeof frontMatter>;
export type Reference = z.infer<typeof reference>;
