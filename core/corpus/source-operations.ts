import { and, eq, ne, or } from "drizzle-orm";
import { z } from "zod";
import { EXTRACTION_STATES, RETRACTION_STATES, SOURCE_KINDS, type Source, sources } from "../../d1/schema/corpus.ts";
import { articles } from "../../d1/schema/editorial.ts";
import { holds } from "../../d1/store.ts";
import type { Context, Write } from "../base/context.ts";
import { newId } from "../base/ids.ts";
import { needsPerson, operation } from "../base/operation.ts";
import { refusal, refused } from "../base/refusal.ts";
import { anId, pageOf, paging } from "../base/shapes.ts";
import { trashableRows } from "../governance/trash.ts";
import { checkedItem, checkedObjection } from "./extraction/format.ts";
import { storedExtraction } from "./extraction/verified.ts";
import { fullestOf, merged, replaceSource, saveDetails } from "./import/merge.ts";
import { normaliseDoi } from "./readers/read-source.ts";
import { checkSoon } from "./retractions/standing.ts";
import { IN_GLOSSARY, IS_CURRENT, librarySource } from "./sources.ts";
import { vouches } from "./vouching.ts";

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
  retrievedAt: z.date(),
});

export const listSources = operation({
  name: "source_list",
  summary: "List the stored sources, newest first.",
  callers: ["operator"],
  reads: true,
  input: z.object({ kind: z.enum(SOURCE_KINDS).optional(), ...paging }),
  output: pageOf(listed),
  run: (ctx, { kind, ...page }) => ctx.store.page(sources, page, and(IS_CURRENT, kind && eq(sources.kind, kind))),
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
    extent: z.enum(["record", "full"]),
    original: z.string().nullable().describe("The import whose file it was read from"),
    replacedBy: z.string().nullable(),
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
    return { ...source, extracted: items, objections };
  },
});

/** An empty text clears the detail. */
const clearable = (text: z.ZodType<string, string>) =>
  z
    .string()
    .trim()
    .pipe(z.union([z.literal("").transform(() => null), text]))
    .optional();

/** A corrected DOI may show that the paper is here twice, as when a scan meets its record. */
async function twinOf(ctx: Context, { id, doi, kind }: Source): Promise<Source | undefined> {
  const isTwin = and(eq(sources.doi, doi ?? ""), eq(sources.kind, "paper"), ne(sources.id, id), IS_CURRENT);
  return kind === "paper" ? ctx.store.one(sources, isTwin) : undefined;
}

function saveOrMerge(ctx: Context, source: Source, twin: Source | undefined): { id: string; write: Write } {
  if (!twin) return { id: source.id, write: saveDetails(ctx, source) };
  const keeper = merged(fullestOf(twin, source), [source, twin]);
  const other = keeper.id === twin.id ? source : twin;
  return { id: keeper.id, write: [replaceSource(ctx, other.id, keeper.id), saveDetails(ctx, keeper)] };
}

/** Another DOI would make a retracted paper citable again, and a cited source's details go on the site with no further gate. */
async function takesPerson(ctx: Context, source: Source, doi: string | null, twin?: Source): Promise<boolean> {
  if (doi !== source.doi && source.retraction === "retracted") return true;
  const citesEither = or(holds(articles.cites, source.id), twin && holds(articles.cites, twin.id));
  return (await ctx.store.count(articles, citesEither)) > 0;
}

export const editSource = operation({
  name: "source_edit",
  summary: "Correct a source's details. Its text never changes. Once an article cites it, only a person can.",
  callers: ["operator"],
  role: "editor",
  input: z.object({
    id: anId,
    title: z.string().trim().min(1).max(500).optional(),
    authors: z.string().max(2000).optional().describe("Parted by semicolons"),
    year: z.int().min(1000).max(2999).optional(),
    publisher: clearable(z.string().max(500)),
    doi: z.string().trim().max(400).optional(),
    url: clearable(z.url({ protocol: /^https?$/ }).max(2000)),
    language: clearable(z.string().regex(/^[a-z]{2,3}(-[A-Z]{2})?$/, "use a tag such as en or de-CH")),
    kind: z.enum(SOURCE_KINDS).optional(),
  }),
  output: z.object({ id: z.string().describe("Another one if the DOI merged it with its twin"), message: z.string() }),
  async run(ctx, { id, authors, doi: written, ...details }) {
    const before = await librarySource(ctx, id);
    if (refused(before)) return before;
    if (before.replacedBy)
      return refusal("REPLACED", `A fuller text has replaced ${id}. Correct ${before.replacedBy}.`);
    const doi = written === undefined ? before.doi : normaliseDoi(written);
    if (written && !doi) return refusal("INVALID_INPUT", `${written} is not a DOI. One looks like 10.1000/xyz123.`);

    const names = authors
      ?.split(";")
      .map((name) => name.trim())
      .filter(Boolean);
    const edited = {
      ...before,
      ...details,
      doi,
      authors: names ?? before.authors,
      listed: before.listed && vouches(ctx),
    };
    const twin = await twinOf(ctx, edited);
    if (ctx.actor.kind !== "person" && (await takesPerson(ctx, before, doi, twin)))
      return needsPerson(ctx, `library/${id}`);

    const saved = saveOrMerge(ctx, edited, twin);
    const no = await ctx.commit(saved.write, doi !== before.doi && checkSoon(ctx, newId("edit")));
    return no ?? { id: saved.id, message: saved.id === id ? "Saved." : `Saved, and merged with ${saved.id}.` };
  },
});

export const trashableSource = trashableRows(sources, {
  kind: "source",
  role: "editor",
  label: (source) => source.title,
  also: async (_ctx, { kind }) => (kind === "term" ? IN_GLOSSARY : undefined),
});
