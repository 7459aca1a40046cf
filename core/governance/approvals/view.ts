import { z } from "zod";

const labelled = z.object({ label: z.string() });

const quote = z.object({
  source: z.string(),
  page: z.int().nullable(),
  before: z.string(),
  quote: z.string(),
  after: z.string(),
  /** By a model, where the source's language is not the article's. */
  translation: z.string().nullable(),
});

const block = z.discriminatedUnion("type", [
  labelled.extend({ type: z.literal("text"), text: z.string() }),
  /** Rendered by our own code, which has escaped all text in it. */
  labelled.extend({ type: z.literal("html"), html: z.string() }),
  /** To a page of the cockpit, such as `runs/ID`. */
  labelled.extend({ type: z.literal("link"), text: z.string(), page: z.string() }),
  labelled.extend({ type: z.literal("diff"), diff: z.string() }),
  labelled.extend({ type: z.literal("image"), url: z.string(), alt: z.string() }),
  labelled.extend({
    type: z.literal("list"),
    items: z.array(z.object({ text: z.string(), url: z.string().optional(), note: z.string().optional() })),
  }),
  labelled.extend({
    type: z.literal("claims"),
    claims: z.array(z.object({ claim: z.string(), passed: z.boolean(), verdict: z.string(), quotes: z.array(quote) })),
  }),
]);

/** An operation offered beside a decision, with some or all of its input filled in. */
export const action = z.object({ label: z.string(), operation: z.string(), input: z.record(z.string(), z.json()) });

/** What is proposed and the evidence for it, in a form that the cockpit, the CLI and a chat can each show. */
export const view = z.object({
  blocks: z.array(block),
  /** The text that a person may edit before approving. */
  editable: z.string().optional(),
  actions: z.array(action).optional(),
});

export type View = z.infer<typeof view>;
export type Block = z.infer<typeof block>;
export type Action = z.infer<typeof action>;
