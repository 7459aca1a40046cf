import { z } from "zod";

const labelled = z.object({
  label: z.string(),
  /** It needs no judgement, so a page shows only its label until it is opened. */
  folded: z.boolean().optional(),
});

const quote = z.object({
  source: z.string(),
  page: z.int().nullable(),
  before: z.string(),
  quote: z.string(),
  after: z.string(),
  /** By a model, where the source's language is not the article's. */
  translation: z.string().nullable(),
  /** The source's page in the cockpit. */
  link: z.string().optional(),
  /** The address of the original page, where a model has transcribed the text. */
  scan: z.string().optional(),
});

const claim = z.object({
  claim: z.string(),
  passed: z.boolean(),
  /** Why it needs judgement. Default: `failed`, unless it has passed. */
  standing: z.enum(["failed", "overruled", "omitted"]).optional(),
  /** The edit that made it, if that is shown here and nowhere else. */
  edit: z.object({ before: z.string(), after: z.string() }).optional(),
  verdict: z.string(),
  quotes: z.array(quote),
});

/** A claim and where it stands. `block` is the offset in the body of its paragraph, heading or row. */
const placedClaim = claim.extend({
  at: z.object({ place: z.string(), block: z.int().optional(), markers: z.array(z.int()) }),
});

/** Either side may be empty. `place` names a field; `claims` bear out the new wording. */
const change = z.object({
  place: z.string().optional(),
  before: z.string(),
  after: z.string(),
  claims: z.array(claim).optional(),
});

const article = labelled.extend({
  type: z.literal("article"),
  language: z.string(),
  siteUrl: z.string(),
  title: z.string(),
  description: z.string(),
  byline: z.string(),
  image: z.object({ url: z.string(), alt: z.string() }).optional(),
  /** Markdown, which cites `sources` by their numbers. */
  body: z.string(),
  sources: z.array(
    z.object({
      n: z.int(),
      title: z.string(),
      url: z.string().optional(),
      note: z.string().optional(),
      /** Set on an entry of the glossary. */
      term: z.boolean().optional(),
    }),
  ),
  /** The owner's own blocks, as Markdown. */
  around: z.array(z.object({ place: z.enum(["before", "after"]), title: z.string().optional(), text: z.string() })),
  /** The line below each assessment. */
  signed: z.string().optional(),
  corrections: z.array(z.string()),
  claims: z.array(placedClaim),
});

const block = z.discriminatedUnion("type", [
  labelled.extend({ type: z.literal("text"), text: z.string() }),
  /** Rendered by our own code, which has escaped all text in it. */
  labelled.extend({ type: z.literal("html"), html: z.string() }),
  /** To a page of the cockpit, such as `runs/ID`. */
  labelled.extend({ type: z.literal("link"), text: z.string(), page: z.string() }),
  /** Of a file, line by line. */
  labelled.extend({ type: z.literal("diff"), diff: z.string() }),
  /** Of prose or of fields, word by word. */
  labelled.extend({ type: z.literal("changes"), changes: z.array(change) }),
  labelled.extend({ type: z.literal("image"), url: z.string(), alt: z.string() }),
  labelled.extend({
    type: z.literal("list"),
    items: z.array(z.object({ text: z.string(), url: z.string().optional(), note: z.string().optional() })),
  }),
  labelled.extend({ type: z.literal("claims"), claims: z.array(claim) }),
  article,
]);

/** An operation offered beside a decision, with some or all of its input filled in. */
export const action = z.object({ label: z.string(), operation: z.string(), input: z.record(z.string(), z.json()) });

/** A button's words, and a sentence on what it will do. */
const choice = z.object({ label: z.string(), does: z.string() });

/** What is proposed and the evidence for it, in a form that the cockpit, the CLI and a chat can each show. */
export const view = z.object({
  /** What is asked, where the title does not say. */
  question: z.string().optional(),
  /** How things stand, in a sentence or two. */
  summary: z.string().optional(),
  blocks: z.array(block),
  /** The text that a person may edit before approving. */
  editable: z.string().optional(),
  choices: z
    .object({
      /** One that `overrules` goes against a check, and must not look like an approval. */
      approve: choice.extend({ overrules: z.boolean().optional() }),
      /** `page` is an editor of its own in the cockpit. */
      edit: choice.extend({ page: z.string() }).optional(),
      reject: choice.optional(),
    })
    .optional(),
  actions: z.array(action).optional(),
});

export type View = z.infer<typeof view>;
export type Block = z.infer<typeof block>;
export type ArticleBlock = z.infer<typeof article>;
export type ShownClaim = z.infer<typeof claim>;
export type ShownChange = z.infer<typeof change>;
export type Action = z.infer<typeof action>;
