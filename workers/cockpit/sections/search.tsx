import { Hono } from "hono";
import { searchAll } from "../../../core/overview/search.ts";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Lines } from "../ui/lines.tsx";
import { Empty, Filter, Pager, Panel } from "../ui/lists.tsx";
import { Link } from "../ui/text.tsx";
import { here, paged, read, textIn, to } from "../visit.ts";

const KINDS = {
  article: "Articles",
  post: "Imported posts",
  source: "Sources",
  organisation: "Organisations",
  contact: "Contacts",
  received: "Mail that arrived",
  written: "Mail that was written",
};

const routes = new Hono<InCockpit>().get("/", async (c) => {
  const [query = "", kind] = [textIn(c, "query")?.trim().slice(0, 200), textIn(c, "kind")];
  const { items, next } = await read(c, searchAll, { query, kind, ...(kind && paged(c)) });
  const up = kind ? { to: here(c, { kind: undefined, cursor: undefined }), label: "All hits" } : undefined;
  return page(
    c,
    { title: "Search", lead: "Any article, source, organisation or mail.", up },
    <>
      <Filter by={{ query: "text" }} labels={{ query: "Words" }} submit="Search" />
      {query && items.length === 0 && <Empty>Nothing has all of these words. Try fewer, or the start of one.</Empty>}
      {[...Map.groupBy(items, (hit) => hit.kind)].map(([found, hits]) => (
        <Panel title={KINDS[found]} aside={!kind && found in next && <Link to={here(c, { kind: found })}>More</Link>}>
          <Lines lines={hits} />
          {kind && <Pager next={next[found] ?? null} />}
        </Panel>
      ))}
      {query && <Link to={to`library?query=${query}`}>Look for these words inside the library's texts</Link>}
    </>,
  );
});

export const search: Section = { path: "search", label: "Search", routes };
