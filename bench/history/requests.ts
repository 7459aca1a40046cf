import { parseHTML } from "linkedom";
import { partsOf } from "../../core/base/parts.ts";
import { addDays } from "../../core/base/time.ts";
import { FIRST_OWNER } from "../../local/stack.ts";
import { areas } from "../../workers/areas.ts";
import type { BenchDesk } from "../support/desk.ts";

const HOME = `/cockpit/${FIRST_OWNER}/`;
/** They leave the cockpit, or are downloads of all that there is. */
const PASSED_OVER = /^site\/|export|data\.json/;
/** An id, or the name of a task: one stands for all. */
const AN_ID = /(?<=[/=])[^/?&]*[\d_:.%][^/?&]*|(?<=task=)[^&]+/g;

/** Something to ask of a desk, under a name that is the same on every desk. */
export type Requests = Iterable<[name: string, ask: () => Promise<unknown>]>;

async function load({ stack }: BenchDesk, path: string): Promise<string> {
  const response = await stack.fetch(new URL(path, stack.url), {});
  const text = await response.text();
  if (response.status >= 500) throw new Error(`${path} answered ${response.status}`);
  return text;
}

/** Its links, and each single choice of its filters. */
function pagesFrom(page: string, html: string): string[] {
  const { document } = parseHTML(html);
  const links = [...document.querySelectorAll(`a[href^="${HOME}"]`)].map((link) =>
    link.getAttribute("href").slice(HOME.length),
  );
  const choices = [...document.querySelectorAll("form.filter option:not([value])")].map(
    (option) => `${page.split("?")[0]}?${option.parentNode.getAttribute("name")}=${option.textContent}`,
  );
  return [...links, ...choices].map((link) => link.replace(/#.*/, ""));
}

/** One page of each shape that the cockpit's links lead to, and the public ones that read the database. A page's first visit finds more. */
export function* pagesOf(desk: BenchDesk): Requests {
  const found = new Map([
    ["today", "today"],
    // Nearly every row of the history has this word.
    ["search?query=…", "search?query=sample"],
  ]);
  const followed = new Set<string>();
  // The earliest 30 days that a month's history fills stand for all earlier ones.
  const until = `until=${addDays(desk.stack.now().toISOString().slice(0, 10), -2)}`;
  async function visit(page: string): Promise<void> {
    const html = await load(desk, HOME + page);
    if (followed.has(page)) return;
    followed.add(page);
    for (const next of pagesFrom(page, html)) {
      const shape = next.replace(AN_ID, "…");
      if (!PASSED_OVER.test(next) && !found.has(shape)) found.set(shape, next.replace(/until=[\d-]+/, until));
    }
  }
  for (const [shape, page] of found) yield [shape, () => visit(page)];
  for (const path of ["/api/agent-status", "/health"]) yield [path, () => load(desk, path)];
}

/** Every operation that only reads, and needs no input. */
export function listingsOf({ person }: BenchDesk): Requests {
  const listings = partsOf(areas, "operations").filter(
    ({ name, reads, callers, input }) =>
      reads && !PASSED_OVER.test(name) && callers.includes("operator") && input.safeParse({}).success,
  );
  return listings.map(({ name }) => [name, () => person.call(name).catch(unlessRefused)]);
}

function unlessRefused(error: Error & { code?: string }): void {
  if (error.code === "INTERNAL" || error.code === "UNREACHABLE") throw error;
}
