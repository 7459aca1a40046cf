import { connectionLost, Faults } from "../faults.ts";
import {
  bodyOf,
  type Held,
  hasPhrase,
  JOURNAL,
  type Literature,
  pageAt,
  readQuery,
  type ServiceStandIn,
} from "./papers.ts";

type Fault = "server-error" | "unreachable" | "allowance-spent" | "error-as-200";

const PARAMETERS = ["search", "filter", "select", "per_page", "cursor"];
const MAX_URL_BYTES = 4094;
/** What the daily allowance pays for. */
const SEARCHES = { keyless: 100, withKey: 1000 };

function clause(text: string): ((paper: Held) => boolean) | undefined {
  const phrase = /^"([^"]+)"$/.exec(text)?.[1];
  return phrase ? (paper) => hasPhrase(`${paper.title} ${paper.abstract ?? ""} ${bodyOf(paper)}`, phrase) : undefined;
}

function filterOf(text: string): ((paper: Held) => boolean) | undefined {
  const [, side, day = ""] = /^(from|to)_publication_date:(\d{4}-\d\d-\d\d)$/.exec(text) ?? [];
  return side ? ({ published }) => (side === "from" ? published >= day : published <= day) : undefined;
}

function workOf(paper: Held): Record<string, unknown> {
  const { number, title, abstract, doi, pmid, preprint, retracted = false, pdfUrl, licence, published } = paper;
  const places = Map.groupBy(abstract?.split(" ").entries() ?? [], ([, word]) => word);
  const location = {
    pdf_url: pdfUrl ?? null,
    license: licence?.replace(" ", "-") ?? null,
    version: preprint ? "submittedVersion" : "publishedVersion",
    source: { display_name: preprint ? "Sample Preprints" : JOURNAL },
  };
  return {
    id: `https://openalex.org/W${99_000_000_000 + number}`,
    doi: doi ? `https://doi.org/${doi}` : null,
    ids: preprint ? {} : { pmid: `https://pubmed.ncbi.nlm.nih.gov/${pmid}` },
    title,
    publication_year: Number(published.slice(0, 4)),
    type: preprint ? "preprint" : "article",
    is_retracted: retracted,
    authorships: [{ author: { display_name: "Sample Study Group" } }],
    primary_location: location,
    best_oa_location: pdfUrl || paper.fullText ? location : null,
    abstract_inverted_index: abstract
      ? Object.fromEntries([...places].map(([word, found]) => [word, found.map(([place]) => place)]))
      : null,
  };
}

/** OpenAlex's `/works`, with its daily allowance. It refuses what the real one keeps for paid plans. */
export function openAlexStandIn(literature: Literature, now: () => Date): ServiceStandIn<Fault> {
  const faults = new Faults<Fault>();
  const requests: URL[] = [];
  const searchesOn = new Map<string, number>();
  const error = (status: number, message: string, headers = {}) =>
    Response.json({ error: "Invalid request", message }, { status, headers });

  function allowanceSpent(): Response {
    const reset = Math.ceil((new Date(now()).setUTCHours(24, 0, 0, 0) - +now()) / 1000);
    return error(429, "The daily budget is spent.", { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${reset}` });
  }

  function search(request: Request, parameters: URLSearchParams, shown: (paper: Held) => object): Response {
    const { search: query = "", filter, per_page: size = "25", cursor = "*" } = Object.fromEntries(parameters);
    const day = now().toISOString().slice(0, 10);
    const used = searchesOn.get(day) ?? 0;
    if (used >= SEARCHES[request.headers.has("authorization") ? "withKey" : "keyless"]) return allowanceSpent();
    searchesOn.set(day, used + 1);
    if (!(Number(size) >= 1 && Number(size) <= 100)) return error(400, "per_page must be between 1 and 100.");
    const tests = [readQuery(query, clause), ...(filter?.split(",").map(filterOf) ?? [])];
    if (tests.includes(undefined)) return error(400, "The search or a filter is not valid.");
    const all = literature.in("openalex").filter((paper) => tests.every((test) => test?.(paper)));
    const page = pageAt(all, cursor, Number(size));
    if (!page) return error(400, "Invalid cursor value.");
    return Response.json({
      meta: { count: all.length, next_cursor: page.next ?? null },
      results: page.items.map(shown),
    });
  }

  async function fetch(request: Request): Promise<Response> {
    const url = new URL(request.url);
    requests.push(url);
    const fault = faults.take(request);
    if (fault === "unreachable") throw connectionLost();
    if (fault === "server-error") return new Response("Service Unavailable", { status: 503 });
    if (fault === "allowance-spent") return allowanceSpent();
    if (fault === "error-as-200") return error(200, "The search timed out.");
    if (request.method !== "GET") return error(405, "Method not allowed.");
    if (Buffer.byteLength(request.url) > MAX_URL_BYTES) return error(400, "The request URL is too long.");
    const stray = [...url.searchParams.keys()].find((name) => !PARAMETERS.includes(name));
    if (stray) return error(400, `${stray} is not a valid parameter.`);

    const fields = url.searchParams.get("select")?.split(",");
    const shown = (paper: Held) =>
      Object.fromEntries(Object.entries(workOf(paper)).filter(([field]) => fields?.includes(field) ?? true));
    if (url.pathname === "/works") return search(request, url.searchParams, shown);
    const path = decodeURIComponent(url.pathname);
    const paper = literature
      .in("openalex")
      .find(({ doi, pmid }) => [`/works/doi:${doi}`, `/works/pmid:${pmid}`].includes(path));
    return paper
      ? Response.json(shown(paper))
      : new Response("<h1>Not Found</h1>", { status: 404, headers: { "content-type": "text/html" } });
  }

  return { fetch, faults, requests };
}
