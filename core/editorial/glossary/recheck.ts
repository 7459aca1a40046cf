import { and, isNull, type SQL, sql } from "drizzle-orm";
import { articles } from "../../../d1/schema/editorial.ts";
import { glossary } from "../../../d1/schema/glossary.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { sourcesById } from "../../corpus/sources.ts";
import { applyEdits, nodesOf, parseBody, spanOf } from "../format/syntax-tree.ts";
import { recheckTask } from "../pipeline/recheck.ts";
import { IS_APPROVED, RECHECK } from "./entries.ts";

/** Matches the articles on the site, or on their way there, that cite a wording which is no longer in the glossary. */
function citesOldWording(ctx: Context): SQL | undefined {
  const inForce = ctx.store.select(glossary, glossary.sourceId, IS_APPROVED);
  return and(
    among(articles.state, ["working", "waiting", "scheduled", "queued", "live"]),
    isNull(articles.trashedAt),
    sql`exists (select 1 from json_each(${articles.sourceIds}) where value glob 'g_*' and value not in ${inForce})`,
  );
}

/** A draft's body, citing each source's successor in its place. One without a successor is no longer cited. */
export function withSuccessors(body: string, successors: Map<string, string | undefined>): string {
  const edits = nodesOf(parseBody(body), "citation").flatMap((node) => {
    const id = node.keys[0]?.slice(1) ?? "";
    if (!successors.has(id)) return [];
    const [{ start, end }, next] = [spanOf(node), successors.get(id)];
    const spaceGoesToo = !next && body[start - 1] === " " && body[end] !== "[";
    return { start: spaceGoesToo ? start - 1 : start, end, text: next ? `[@${next}]` : "" };
  });
  return applyEdits(body, edits);
}

export const glossaryRecheck = recheckTask({
  name: RECHECK,
  summary: {
    en: "Sends the articles that use a changed or removed glossary entry through the fact check again.",
    de: "Schickt Artikel erneut in den Faktencheck, wenn ein Glossareintrag, den sie verwenden, geändert oder entfernt wurde.",
  },
  note: "The glossary has changed",
  failure: { code: "OLD_WORDING", summary: "These still show an entry's earlier wording. Edit them." },
  where: citesOldWording,
  async bodyOf(ctx, article, body) {
    const cited = article.meta.sources.flatMap(({ id, term }) => (term ? id : []));
    const present = new Map((await sourcesById(ctx, cited)).map(({ id, replacedBy }) => [id, replacedBy ?? id]));
    return withSuccessors(body, new Map(cited.map((id) => [id, present.get(id)])));
  },
});
