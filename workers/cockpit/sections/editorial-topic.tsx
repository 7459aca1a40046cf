import { searchSources } from "../../../core/corpus/search/operations.ts";
import { sourcesById } from "../../../core/corpus/sources.ts";
import { addTopic } from "../../../core/editorial/pipeline/operations.ts";
import { Form } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { Visit } from "../section.ts";
import { Panel, Table } from "../ui/lists.tsx";
import { Link } from "../ui/text.tsx";
import { here, pathTo, read, textIn } from "../visit.ts";

/** The page on which a person names a topic. The papers chosen so far are kept in its address. */
export async function newTopic(c: Visit): Promise<Response> {
  const query = textIn(c, "query");
  const chosen = await sourcesById(c.var.ctx, textIn(c, "papers")?.split(",") ?? []);
  const papers = chosen.map(({ id }) => id);
  const found = query ? (await read(c, searchSources, { query })).items.filter(({ id }) => !papers.includes(id)) : [];
  const choosing = (ids: string[]) => here(c, { papers: ids.join(",") });
  return page(
    c,
    {
      title: "Name a topic",
      lead: "Choose its papers first, or leave that to the researcher.",
      up: { to: "topics", label: "Topics" },
    },
    <>
      <Panel title="Papers">
        <Table
          rows={chosen}
          columns={{
            Chosen: ({ title }) => title,
            Change: ({ id }) => <Link to={choosing(papers.filter((other) => other !== id))}>Leave it out</Link>,
          }}
          empty="None is chosen, so the researcher searches your sources."
        />
        <form method="get" action={pathTo(c, "topics/new")} class="filter">
          <input type="hidden" name="papers" value={papers.join(",")} />
          <label>
            <span>Search your papers</span>
            <input type="search" name="query" value={query} />
          </label>
          <button type="submit">Search</button>
        </form>
        {query && (
          <Table
            rows={found}
            columns={{
              Found: ({ title }) => title,
              Change: ({ id }) => <Link to={choosing([...papers, id])}>Choose it</Link>,
            }}
            empty="No further source has these words."
          />
        )}
      </Panel>
      <Panel title="The topic">
        <Form
          operation={addTopic}
          fixed={{ papers }}
          fields={{
            title: { label: "Topic" },
            angle: {},
            desk: {},
            category: {},
            newCategoryName: { label: "Name, if that category is new", hint: "An admin approves it" },
          }}
          submit="Start on it"
          next="topics/{id}"
          done="The topic is under way."
          tone="primary"
        />
      </Panel>
    </>,
  );
}
