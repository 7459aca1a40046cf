import { connectionLost, Faults } from "../faults.ts";
import {
  type Held,
  hasPhrase,
  JOURNAL,
  jatsOf,
  type Literature,
  pageAt,
  readQuery,
  type ServiceStandIn,
} from "./papers.ts";

/** The last two are errors that come with HTTP 200. */
type Fault = "server-error" | "unreachable" | "error-as-200" | "only-version";

const BASE = "/europepmc/webservices/rest";
const VERSION = "6.9";
const PARAMETERS = ["query", "format", "resultType", "pageSize", "cursorMark", "synonym"];

const pmcidOf = ({ number }: Held) => `PMC${99_000_000 + number}`;

function typesOf({ types = [], preprint, retracted }: Held): string[] {
  return [preprint ? "Preprint" : "Journal Article", ...types, ...(retracted ? ["Retracted Publication"] : [])];
}

function clause(text: string): ((paper: Held) => boolean) | undefined {
  const [, field, phrase = "", from = "", to = "", word] =
    /^([A-Z_]+):(?:"([^"]+)"|\[(\d{4}-\d\d-\d\d) TO (\d{4}-\d\d-\d\d)\]|(\w+))$/.exec(text) ?? [];
  if (field === "TITLE_ABS" && phrase) return ({ title, abstract }) => hasPhrase(`${title} ${abstract ?? ""}`, phrase);
  if (field === "PUB_TYPE" && phrase) return (paper) => typesOf(paper).some((type) => type.toLowerCase() === phrase);
  if (field === "DOI" && phrase) return ({ doi }) => doi === phrase;
  if (field === "FIRST_IDATE" && from) return ({ indexed }) => from <= indexed && indexed <= to;
  if (field === "EXT_ID" && word) return ({ pmid }) => pmid === word;
  if (field === "SRC" && word) return ({ preprint }) => word === (preprint ? "PPR" : "MED");
}

function recordOf(paper: Held, isCore: boolean): object {
  const { title, abstract, doi, pmid, preprint, fullText, licence, published, indexed } = paper;
  const lite = {
    ...(preprint ? { id: `PPR${pmid}`, source: "PPR" } : { id: pmid, source: "MED", pmid }),
    pmcid: fullText ? pmcidOf(paper) : undefined,
    doi,
    title: `${title}.`,
    pubYear: published.slice(0, 4),
    isOpenAccess: fullText ? "Y" : "N",
    firstIndexDate: indexed,
    firstPublicationDate: published,
  };
  if (!isCore) return { ...lite, pubType: typesOf(paper).join("; ").toLowerCase() };
  return {
    ...lite,
    authorList: { author: [{ collectiveName: "Sample Study Group" }] },
    ...(preprint
      ? { bookOrReportDetails: { publisher: "Sample Preprints" } }
      : { journalInfo: { journal: { title: JOURNAL } } }),
    abstractText: abstract,
    pubTypeList: { pubType: typesOf(paper) },
    license: licence ?? undefined,
  };
}

/** Europe PMC's `search` and `fullTextXML`. Like the real one, it reports a bad request with HTTP 200. */
export function europePmcStandIn(literature: Literature): ServiceStandIn<Fault> {
  const faults = new Faults<Fault>();
  const requests: URL[] = [];
  const error = (errMsg: string) => Response.json({ errCode: 404, errMsg });

  function search(parameters: URLSearchParams): Response {
    const {
      query = "",
      format,
      resultType = "lite",
      pageSize = "25",
      cursorMark = "*",
    } = Object.fromEntries(parameters);
    if (format !== "json") return new Response(`<responseWrapper><version>${VERSION}</version></responseWrapper>`);
    if ([...parameters.keys()].some((name) => !PARAMETERS.includes(name))) return Response.json({ version: VERSION });
    if (!(Number(pageSize) >= 1 && Number(pageSize) <= 1000)) return error("Invalid page size provided.");
    const matches = readQuery(query, clause);
    if (!matches) return error("The query could not be read.");
    const all = literature.in("europe-pmc").filter(matches);
    const page = pageAt(all, cursorMark, Number(pageSize));
    if (!page) return error("Invalid cursor mark.");
    return Response.json({
      version: VERSION,
      hitCount: all.length,
      nextCursorMark: page.next,
      request: { queryString: query, resultType, cursorMark, pageSize: Number(pageSize) },
      resultList: { result: page.items.map((paper) => recordOf(paper, resultType === "core")) },
    });
  }

  async function fetch(request: Request): Promise<Response> {
    const url = new URL(request.url);
    requests.push(url);
    const fault = faults.take(request);
    if (fault === "unreachable") throw connectionLost();
    if (fault === "server-error") return new Response("Service Temporarily Unavailable", { status: 503 });
    if (fault === "error-as-200") return error("The search could not be run.");
    if (fault === "only-version") return Response.json({ version: VERSION });
    if (request.method !== "GET") return new Response(null, { status: 405 });
    if (url.pathname === `${BASE}/search`) return search(url.searchParams);

    if (request.headers.get("accept") === "application/json") return new Response(null, { status: 406 });
    const paper = literature.in("europe-pmc").find((one) => url.pathname === `${BASE}/${pmcidOf(one)}/fullTextXML`);
    if (!paper?.fullText) return new Response(null, { status: paper ? 500 : 404 });
    return new Response(jatsOf(paper), { headers: { "content-type": "application/xml" } });
  }

  return { fetch, faults, requests };
}
