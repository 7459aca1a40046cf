import { and, eq, ne } from "drizzle-orm";
import { z } from "zod";
import { SOURCE_KINDS, type Source, type SourceDetails, sources } from "../../d1/schema/corpus.ts";
import type { Context, Write } from "../base/context.ts";
import { newId } from "../base/ids.ts";
import { needsPerson, operation } from "../base/operation.ts";
import { refusal, refused } from "../base/refusal.ts";
import { anId, said } from "../base/shapes.ts";
import { countCiting, IS_OUT, updateReferences } from "./citing.ts";
import { fullestOf, merged, mergeInto, ownDetailsOf, saveDetails, separated } from "./import/merge.ts";
import { titlesDiffer } from "./import/titles.ts";
import { normaliseDoi } from "./readers/read-source.ts";
import { checkSoon } from "./retractions/standing.ts";
import { IS_CURRENT, librarySource } from "./sources.ts";
import { vouches } from "./vouching.ts";

/** An empty text clears the detail. */
const clearable = <T>(text: z.ZodType<T, string>) =>
  z
    .string()
    .trim()
    .pipe(z.union([z.literal("").transform(() => null), text]))
    .optional();

const aYear = z.int().min(1000).max(2999);

/** The other papers with its DOI, the one with its title first. */
async function twinsOf(ctx: Context, source: Source): Promise<Source[]> {
  const { id, doi, kind } = source;
  if (kind !== "paper" || !doi) return [];
  const where = and(eq(sources.doi, doi), eq(sources.kind, "paper"), ne(sources.id, id), IS_CURRENT);
  const twins = await ctx.store.all(sources, { where });
  return twins.toSorted((a, b) => Number(titlesDiffer(a, source)) - Number(titlesDiffer(b, source)));
}

/** The source with its corrections. A DOI that merges it is not among its own details, so that separating takes that back. */
function corrected(before: Source, changes: Partial<SourceDetails>, merges: boolean): Source {
  const own = merges ? { ...ownDetailsOf(before), ...changes, doi: ownDetailsOf(before).doi } : undefined;
  return { ...before, ...changes, ownDetails: own ?? (before.ownDetails && { ...before.ownDetails, ...changes }) };
}

function saveOrMerge(ctx: Context, source: Source, twin: Source | undefined): { id: string; write: Write } {
  if (!twin) return { id: source.id, write: saveDetails(ctx, source) };
  const [kept, other] = fullestOf(twin, source) === twin ? [twin, source] : [source, twin];
  const keeper = { ...merged(kept, [source, twin]), ownDetails: ownDetailsOf(kept) };
  return { id: keeper.id, write: [mergeInto(ctx, other, keeper.id), saveDetails(ctx, keeper)] };
}

/** Another DOI would make a retracted paper citable again, and a cited source's details go on the site with no further gate. */
async function takesPerson(ctx: Context, source: Source, doi: string | null, twin?: Source): Promise<boolean> {
  if (ctx.actor.kind === "person") return false;
  if (doi !== source.doi && source.retraction === "retracted") return true;
  return (await countCiting(ctx, source.id)) > 0 || (twin !== undefined && (await countCiting(ctx, twin.id)) > 0);
}

const UPDATING = "The articles that cite it get the new details once they have passed the fact check again.";

export const editSource = operation({
  name: "source_edit",
  summary:
    "Correct a source's details, in the articles that cite it too. Its text never changes. Once it is cited, only a person can.",
  callers: ["operator"],
  role: "editor",
  async overwrites(ctx, { id }) {
    const source = await librarySource(ctx, id);
    return refused(source) ? source : { ...source, authors: source.authors.join("; ") };
  },
  input: z.object({
    id: anId,
    title: z.string().trim().min(1).max(500).optional(),
    authors: z.string().max(2000).optional().describe("Parted by semicolons"),
    year: z
      .union(
        [aYear, z.null(), clearable(z.string().transform(Number).pipe(aYear))],
        "use a year, or nothing to clear it",
      )
      .optional(),
    publisher: clearable(z.string().max(500)),
    doi: z.string().trim().max(400).optional(),
    url: clearable(z.url({ protocol: /^https?$/ }).max(2000)),
    language: clearable(z.string().regex(/^[a-z]{2,3}(-[A-Z]{2})?$/, "use a tag such as en or de-CH")),
    kind: z.enum(SOURCE_KINDS).optional(),
    preprint: z.boolean().optional().describe("Whether it has yet to be peer-reviewed"),
    merge: z.boolean().optional().describe("Merge it with the paper that has this DOI, even under another title"),
  }),
  output: z.object({ id: z.string().describe("Another one if the DOI merged it with its twin"), message: z.string() }),
  async run(ctx, { id, authors, doi: written, merge, ...details }) {
    const before = await librarySource(ctx, id);
    if (refused(before)) return before;
    if (before.replacedBy)
      return refusal(
        "REPLACED",
        `A fuller text has replaced ${id}. Correct ${before.replacedBy}, or separate the two.`,
      );
    const doi = written === undefined ? before.doi : normaliseDoi(written);
    if (written && !doi) return refusal("INVALID_INPUT", `${written} is not a DOI. One looks like 10.1000/xyz123.`);

    const names = authors?.split(";").flatMap((name) => name.trim() || []);
    const shown = { ...details, ...(names && { authors: names }) };
    const changes = { ...shown, ...(written !== undefined && { doi }) };
    const edited = { ...before, ...changes };
    const isNewClaim = doi !== before.doi || edited.kind !== before.kind;
    const [other] = merge || isNewClaim || edited.title !== before.title ? await twinsOf(ctx, edited) : [];
    if (await takesPerson(ctx, before, doi, other)) return needsPerson(ctx, `library/${id}`);
    if (merge && !other) return refusal("NO_TWIN", "No other paper has this DOI, so there is nothing to merge.");
    const twin = other && (merge || !titlesDiffer(edited, other)) ? other : undefined;
    if (other && !twin && doi !== before.doi)
      return refusal(
        "OTHER_PAPER",
        `${doi} is the DOI of "${other.title}" (${other.id}). Check it. If both are one paper, save again with "merge".`,
      );

    const listed = before.listed && vouches(ctx);
    const saved = saveOrMerge(ctx, { ...corrected(before, changes, twin !== undefined), listed }, twin);
    const isOut = (await countCiting(ctx, id, IS_OUT)) + (twin ? await countCiting(ctx, twin.id, IS_OUT) : 0) > 0;
    const no = await ctx.commit(
      // Articles go on citing the texts that this one replaced.
      Object.keys(shown).length > 0 && ctx.store.update(sources, shown, eq(sources.replacedBy, id)),
      saved.write,
      // Trusting its site would otherwise list what a token has written.
      !vouches(ctx) && ctx.store.update(sources, { site: null }, eq(sources.id, id)),
      doi !== before.doi && checkSoon(ctx, newId("edit")),
      isOut && updateReferences(ctx, saved.id),
    );
    const sentences = [
      twin
        ? `Saved, and merged with ${twin.id}. To undo that: source separate ${saved.id === id ? twin.id : id}`
        : "Saved.",
      isOut && UPDATING,
      before.listed &&
        !listed &&
        saved.id === id &&
        "A token changed it, so it is no longer listed: an article that cites it waits for approval, unless a person adds it again.",
    ];
    return no ?? { id: saved.id, message: sentences.filter(Boolean).join("\n") };
  },
});

export const separateSource = operation({
  name: "source_separate",
  summary: "Undo a merge: a source that another replaced stands for itself again, and both get their own details back.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anId.describe("The source that was replaced") }),
  output: said,
  async run(ctx, { id }) {
    const source = await librarySource(ctx, id);
    if (refused(source)) return source;
    if (!source.replacedBy)
      return refusal(
        "NOT_MERGED",
        `Nothing has replaced ${id}. Give one of the ids that source show lists as "replaces".`,
      );
    const keeper = await librarySource(ctx, source.replacedBy);
    if (refused(keeper)) return keeper;
    const forerunners = await ctx.store.all(sources, {
      where: eq(sources.replacedBy, keeper.id),
      orderBy: sources.seq,
    });
    const { freed, left, followers } = separated(source, keeper, forerunners);
    if ((await takesPerson(ctx, keeper, left.doi)) || (await takesPerson(ctx, source, freed.doi)))
      return needsPerson(ctx, `library/${id}`);

    const isOut = (await countCiting(ctx, keeper.id, IS_OUT)) > 0;
    const no = await ctx.commit(
      ctx.store.update(sources, { replacedBy: null }, eq(sources.id, id)),
      followers.map((follower) => ctx.store.update(sources, { replacedBy: id }, eq(sources.id, follower))),
      [freed, left].map((one) => [saveDetails(ctx, one), isOut && updateReferences(ctx, one.id)]),
      checkSoon(ctx, newId("edit")),
    );
    const sentences = [
      `"${freed.title}" and "${left.title}" are two sources again.`,
      !source.ownDetails && "Their earlier details were not kept, so check those of both.",
      isOut && UPDATING,
    ];
    return no ?? { message: sentences.filter(Boolean).join(" ") };
  },
});
