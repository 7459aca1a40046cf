import type { Searched } from "../../../d1/schema/editorial.ts";
import type { Context } from "../../base/context.ts";
import { doiUrl } from "../../corpus/literature/service.ts";
import { fetchesOfRun, searchesOfRun } from "../../corpus/literature/tools.ts";
import { citedSources, sourcesById } from "../../corpus/sources.ts";
import type { Block } from "../../governance/approvals/view.ts";
import type { Article } from "../format/article-file.ts";
import { assignmentOf } from "./assignments.ts";

export const NO_REASON = "The researcher gave no reason.";

const urlOf = (paper: string) =>
  paper.startsWith("pmid:") ? `https://europepmc.org/article/MED/${paper.slice("pmid:".length)}` : doiUrl(paper);

/**
 * Adds this run's literature searches to those made before. What was searched and shown comes from the run's record, and only
 * the reasons are the model's, so no search and no paper can go unmentioned.
 */
export async function searchedSoFar(
  ctx: Context,
  earlier: Searched | null,
  noted: Set<string>,
  reasons: { paper: string; reason: string }[],
): Promise<Searched | null> {
  const calls = await searchesOfRun(ctx);
  if (calls.length === 0) return earlier;
  const [fetches, cited] = await Promise.all([fetchesOfRun(ctx), sourcesById(ctx, [...noted])]);
  const used = new Set([
    ...fetches.flatMap(({ answer }) => (noted.has(answer.id) ? urlOf(answer.paper) : [])),
    ...cited.flatMap(({ doi, url }) => (doi ? doiUrl(doi) : (url ?? []))),
  ]);
  const shown = calls.flatMap(({ answer }) => answer.papers);
  const leftOut = new Map(earlier?.leftOut.map((one) => [one.url, one]));
  for (const { paper, title } of shown) {
    const url = urlOf(paper);
    const reason = reasons.find((one) => one.paper === paper)?.reason ?? leftOut.get(url)?.reason ?? null;
    leftOut.set(url, { title, url, reason });
  }
  const answered = calls.findLast(({ answer }) => answer.services.some(({ error }) => !error));
  const searches = calls.map(({ answer: { terms, reviewsAndTrials, services } }) => ({
    terms: reviewsAndTrials ? `${terms} (reviews and trials)` : terms,
    outcome: services.map(({ service, hits, error }) => error ?? `${service}: ${hits} hits.`).join(" "),
  }));
  return {
    at: answered?.at.toISOString() ?? earlier?.at ?? null,
    searches: [...(earlier?.searches ?? []), ...searches],
    leftOut: [...leftOut.values()].filter(({ url }) => !used.has(url)),
  };
}

/** For a gate: what was searched for an article, and what was left out. */
export async function searchedBlocks(ctx: Context, articleId: string | null): Promise<Block[]> {
  const searched = articleId === null ? undefined : (await assignmentOf(ctx, articleId))?.searched;
  if (!searched) return [];
  if (searched.searches.length === 0)
    return [{ type: "list", label: "Searches of the literature", items: [{ text: "The researcher made none." }] }];
  const searches = searched.searches.map(({ terms, outcome }) => ({ text: terms, note: outcome }));
  const leftOut = searched.leftOut.map(({ title, url, reason }) => ({ text: title, url, note: reason ?? NO_REASON }));
  return [
    { type: "list", label: "Searches of the literature", items: searches, folded: true },
    ...(leftOut.length > 0
      ? [{ type: "list" as const, label: "Found and left out", items: leftOut, folded: true }]
      : []),
  ];
}

/** For a gate: the cited sources that are preprints, were read only as an abstract or are in the trash by now, unless `known` did too. */
export async function weakSourceBlocks(ctx: Context, article: Article, known?: Article): Promise<Block[]> {
  const ids = article.meta.sources
    .map(({ id }) => id)
    .filter((id) => !known?.meta.sources.some((one) => one.id === id));
  const items = (await citedSources(ctx, ids)).flatMap(({ title, preprint, extent, trashedAt }) => {
    const note = [
      preprint && "a preprint",
      extent === "record" && "only its abstract was read",
      trashedAt && "it has been moved to the trash, and approving cites it all the same",
    ]
      .filter(Boolean)
      .join("; ");
    return note ? [{ text: title, note }] : [];
  });
  return items.length > 0 ? [{ type: "list", label: "Weaker evidence", items }] : [];
}
