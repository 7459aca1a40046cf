import { and, eq, notInArray } from "drizzle-orm";
import { z } from "zod";
import { EXTRACTION_STATES, RETRACTION_STATES, SOURCE_KINDS, sources } from "../../d1/schema/corpus.ts";
import { articles } from "../../d1/schema/editorial.ts";
import { operation } from "../base/operation.ts";
import { refused } from "../base/refusal.ts";
import { anId, pageOf, paging } from "../base/shapes.ts";
import { trashableRows } from "../governance/trash.ts";
import { countCiting, IS_OUT } from "./citing.ts";
import { checkedItem, checkedObjection } from "./extraction/format.ts";
import { storedExtraction } from "./extraction/verified.ts";
import { isReadable } from "./readable.ts";
import { IN_GLOSSARY, IS_CURRENT, librarySource } from "./sources.ts";

const listed = z.object({
  id: z.string(),
  kind: z.enum(sources.kind.enumValues),
  title: z.string(),
  year: z.int().nullable(),
  doi: z.string().nullable(),
  url: z.string().nullable(),
  file: z.string().nullable(),
  characters: z.int(),
  extraction: z.enum(EXTRACTION_STATES).nullable(),
  retraction: z.enum(RETRACTION_STATES).nullable(),
  listed: z.boolean(),
  preprint: z.boolean(),
  extent: z.enum(["record", "full"]).describe("A `record` has an abstract at most"),
  retrievedAt: z.date(),
});

export const listSources = operation({
  name: "source_list",
  summary: "List the stored sources, newest first.",
  callers: ["operator"],
  reads: true,
  input: z.object({ kind: z.enum(SOURCE_KINDS).optional(), ...paging }),
  output: pageOf(listed),
  run: (ctx, { kind, ...page }) =>
    ctx.store.page(sources, page, and(IS_CURRENT, isReadable(ctx), kind && eq(sources.kind, kind))),
});

export const showSource = operation({
  name: "source_show",
  summary: "Show a source's details, its extraction, and what the second pass objected to.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anId }),
  output: listed.extend({
    authors: z.array(z.string()),
    publisher: z.string().nullable(),
    language: z.string().nullable(),
    pages: z.int().nullable(),
    licence: z.string().nullable(),
    foundBy: z.string().nullable().describe("The standing search or the run that found it"),
    original: z.string().nullable().describe("The import whose file it was read from"),
    replacedBy: z.string().nullable(),
    replaces: z.array(z.string()).describe("The sources that were merged into it"),
    retractionNote: z.string().nullable(),
    retractionCheckedAt: z.date().nullable(),
    summary: z.string().nullable(),
    keywords: z.array(z.string()),
    extractionNote: z.string().nullable(),
    extracted: z.array(checkedItem),
    objections: z.array(checkedObjection),
  }),
  async run(ctx, { id }) {
    const source = await librarySource(ctx, id);
    if (refused(source)) return source;
    const { items = [], objections = [] } = await storedExtraction(ctx, id);
    const forerunners = await ctx.store.pick(sources, { id: sources.id }, { where: eq(sources.replacedBy, id) });
    return { ...source, replaces: forerunners.map((one) => one.id), extracted: items, objections };
  },
});

export const trashableSource = trashableRows(sources, {
  kind: "source",
  role: "editor",
  label: (source) => source.title,
  also: async (_ctx, { kind }) => (kind === "term" ? IN_GLOSSARY : undefined),
  async warning(ctx, id) {
    const citing = await countCiting(ctx, id, IS_OUT);
    if (citing === 0) return undefined;
    const changing = await countCiting(
      ctx,
      id,
      and(IS_OUT, notInArray(articles.state, ["live", "queued", "rejected"])),
    );
    const cure = changing > 0 ? " That includes a change which is under way: reject it to keep the source out." : "";
    return `It is cited by ${citing === 1 ? "a published article" : `${citing} published articles`}.${cure} The citations stay, and can be corrected. No new article can cite it.`;
  },
});
