import { z } from "zod";
import type { Paper } from "../../../d1/schema/literature.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { normaliseDoi } from "../readers/doi.ts";
import {
  doiUrl,
  getJson,
  lenient,
  licenceOf,
  type Query,
  type Results,
  type Service,
  textReader,
  titleOf,
} from "./service.ts";
import { queryOf } from "./terms.ts";

const API = "https://www.ebi.ac.uk/europepmc/webservices/rest";
const LABEL = "Europe PMC";
const STRONG_TYPES = ["systematic review", "meta-analysis", "review", "randomized controlled trial", "clinical trial"];

const text = lenient(z.string());
const author = z.object({ lastName: text, firstName: text, fullName: text, collectiveName: text });

const record = z.object({
  id: z.string(),
  source: z.string(),
  pmid: text,
  pmcid: lenient(z.string().regex(/^PMC\d+$/)),
  doi: text,
  title: text,
  authorList: lenient(z.object({ author: z.array(author) })),
  journalInfo: lenient(z.object({ journal: z.object({ title: text }) })),
  bookOrReportDetails: lenient(z.object({ publisher: text })),
  pubYear: text,
  abstractText: text,
  pubTypeList: lenient(z.object({ pubType: z.array(z.string()) })),
  commentCorrectionList: lenient(z.object({ commentCorrection: z.array(z.object({ type: text })) })),
  license: text,
  isOpenAccess: text,
});

export const europePmcReply = z.object({
  hitCount: z.number(),
  nextCursorMark: z.string().optional(),
  resultList: z.object({ result: z.array(record) }),
});

function nameOf({ lastName, firstName, fullName, collectiveName }: z.output<typeof author>): string {
  return lastName && firstName ? `${lastName}, ${firstName}` : (fullName ?? collectiveName ?? "");
}

function paperOf(found: z.output<typeof record>, textOf: (html: string) => string): Paper {
  const { id, source, pmcid } = found;
  const doi = normaliseDoi(found.doi);
  const types = found.pubTypeList?.pubType.map((type) => type.toLowerCase()) ?? [];
  const notices = found.commentCorrectionList?.commentCorrection ?? [];
  return {
    title: titleOf(textOf(found.title ?? "")) || `${source} ${id}`,
    doi,
    pmid: found.pmid ?? null,
    url: doi ? doiUrl(doi) : `https://europepmc.org/article/${encodeURIComponent(source)}/${encodeURIComponent(id)}`,
    authors: found.authorList?.author.slice(0, 50).map(nameOf).filter(Boolean) ?? [],
    publisher: found.journalInfo?.journal.title ?? found.bookOrReportDetails?.publisher ?? null,
    year: Number.parseInt(found.pubYear ?? "", 10) || null,
    abstract: textOf(found.abstractText ?? ""),
    types,
    preprint: source === "PPR" || types.includes("preprint"),
    retracted: types.includes("retracted publication") || notices.some(({ type }) => type === "Retraction in"),
    licence: licenceOf(found.license),
    // A licence alone does not make the text available, and asking for a closed one gives 500.
    open: pmcid && found.isOpenAccess === "Y" ? { format: "jats", url: `${API}/${pmcid}/fullTextXML` } : null,
  };
}

export async function readEuropePmc(reply: z.output<typeof europePmcReply>, asked = "*"): Promise<Results> {
  const textOf = await textReader();
  const papers = reply.resultList.result.map((found) => paperOf(found, textOf));
  const goesOn = papers.length > 0 && reply.nextCursorMark !== asked;
  return { papers, total: reply.hitCount, cursor: goesOn ? reply.nextCursorMark : undefined };
}

async function request(ctx: Context, query: string, size: number, cursorMark = "*"): Promise<Results | Refusal> {
  const parameters = new URLSearchParams({
    query,
    format: "json",
    resultType: "core",
    pageSize: `${size}`,
    cursorMark,
  });
  const reply = await getJson(
    ctx,
    { label: LABEL, url: new URL(`${API}/search?${parameters.toString()}`) },
    europePmcReply,
  );
  return refused(reply) ? reply : readEuropePmc(reply, cursorMark);
}

function queryFor({ terms, window, reviewsAndTrials }: Query): string {
  return [
    queryOf(terms, "TITLE_ABS:"),
    // The day of publication can lie a year after the day of indexing.
    window && `FIRST_IDATE:[${window.from} TO ${window.to}]`,
    reviewsAndTrials && queryOf([STRONG_TYPES], "PUB_TYPE:"),
  ]
    .filter(Boolean)
    .join(" AND ");
}

export const europePmc: Service = {
  label: LABEL,
  lagDays: 7,
  maxHits: 1000,
  search: (ctx, query) => request(ctx, queryFor(query), query.size, query.cursor),
  async lookUp(ctx, id) {
    const query = "doi" in id ? `DOI:"${id.doi.replace(/["\\]/g, "")}"` : `EXT_ID:${id.pmid} AND SRC:MED`;
    const found = await request(ctx, query, 5);
    if (refused(found)) return found;
    const own = found.papers.filter((paper) => ("doi" in id ? paper.doi === id.doi : paper.pmid === id.pmid));
    return own.find(({ open }) => open) ?? own[0];
  },
};
