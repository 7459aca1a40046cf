import { z } from "zod";
import type { Paper } from "../../../d1/schema/literature.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { normaliseDoi } from "../readers/doi.ts";
import { doiUrl, getJson, lenient, licenceOf, type Service, textReader, titleOf } from "./service.ts";
import { holdsTerms, queryOf } from "./terms.ts";

declare module "../../base/ports.ts" {
  interface Config {
    OPENALEX_API_KEY?: string;
  }
}

const LABEL = "OpenAlex";
const STRONG_DESIGNS = ["systematic review", "meta analysis", "randomized", "randomised", "clinical trial"];

const text = lenient(z.string());
const address = z.url({ protocol: /^https?$/ });
const location = z.object({
  pdf_url: lenient(address),
  license: text,
  version: text,
  source: lenient(z.object({ display_name: text })),
});

export const openAlexWork = z.object({
  id: address,
  doi: text,
  ids: lenient(z.object({ pmid: text })),
  title: text,
  publication_year: lenient(z.int()),
  type: text,
  is_retracted: lenient(z.boolean()),
  authorships: lenient(z.array(z.object({ author: z.object({ display_name: text }) }))),
  primary_location: lenient(location),
  best_oa_location: lenient(location),
  abstract_inverted_index: lenient(z.record(z.string(), z.array(z.int()))),
});
type Work = z.output<typeof openAlexWork>;

export const openAlexReply = z.object({
  meta: z.object({ count: z.number(), next_cursor: z.string().nullish() }),
  results: z.array(openAlexWork),
});

function abstractOf(index: Record<string, number[]>): string {
  const placed = Object.entries(index).flatMap(([word, places]) => places.map((place) => ({ word, place })));
  return placed
    .sort((a, b) => a.place - b.place)
    .map(({ word }) => word)
    .join(" ");
}

function paperOf(work: Work, textOf: (html: string) => string): Paper {
  const doi = normaliseDoi(work.doi);
  const preprint = work.type === "preprint";
  const { pdf_url: pdf, license, version } = work.best_oa_location ?? {};
  // A journal paper's manuscript from before its review may say something else than the paper does.
  const isPaper = preprint || version !== "submittedVersion";
  return {
    title: titleOf(textOf(work.title ?? "")) || work.id,
    doi,
    pmid: /\d+$/.exec(work.ids?.pmid ?? "")?.[0] ?? null,
    url: doi ? doiUrl(doi) : work.id,
    authors: work.authorships?.slice(0, 50).flatMap(({ author }) => author.display_name ?? []) ?? [],
    publisher: work.primary_location?.source?.display_name ?? null,
    year: work.publication_year ?? null,
    abstract: textOf(abstractOf(work.abstract_inverted_index ?? {})),
    types: work.type ? [work.type] : [],
    preprint,
    retracted: work.is_retracted ?? false,
    licence: isPaper ? licenceOf(license) : null,
    open: pdf && license && isPaper ? { format: "pdf", url: pdf } : null,
  };
}

export async function readOpenAlex(works: Work[]): Promise<Paper[]> {
  const textOf = await textReader();
  return works.map((work) => paperOf(work, textOf));
}

function request<Schema extends z.ZodType>(
  ctx: Context,
  path: string,
  parameters: Record<string, string>,
  schema: Schema,
): Promise<z.output<Schema> | Refusal> {
  const query = new URLSearchParams({ ...parameters, select: Object.keys(openAlexWork.shape).join() });
  const url = new URL(`https://api.openalex.org/${path}?${query.toString()}`);
  return getJson(ctx, { label: LABEL, url, key: ctx.ports.config.OPENALEX_API_KEY }, schema);
}

export const openAlex: Service = {
  label: LABEL,
  // Only a paid plan can ask when a work came in, so this goes by its day of publication and looks far back.
  lagDays: 60,
  // Most of its hits hold the terms only somewhere in their full text, and are dropped here.
  maxHits: 5000,
  async search(ctx, { terms, window, reviewsAndTrials, size, cursor = "*" }) {
    const parameters = {
      search: queryOf(reviewsAndTrials ? [...terms, STRONG_DESIGNS] : terms),
      ...(window && { filter: `from_publication_date:${window.from},to_publication_date:${window.to}` }),
      per_page: `${size}`,
      cursor,
    };
    const reply = await request(ctx, "works", parameters, openAlexReply);
    if (refused(reply)) return reply;
    const { meta, results } = reply;
    const goesOn = results.length > 0 && meta.next_cursor !== cursor;
    return {
      papers: (await readOpenAlex(results)).filter((paper) => holdsTerms(paper, terms)),
      total: meta.count,
      cursor: (goesOn && meta.next_cursor) || undefined,
    };
  },
  async lookUp(ctx, id) {
    const key = "doi" in id ? `doi:${encodeURIComponent(id.doi).replaceAll("%2F", "/")}` : `pmid:${id.pmid}`;
    const work = await request(ctx, `works/${key}`, {}, openAlexWork);
    if (refused(work)) return work.details === 404 ? undefined : work;
    return (await readOpenAlex([work]))[0];
  },
};
