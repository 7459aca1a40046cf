import { Hono } from "hono";
import type { FC } from "hono/jsx";
import type { z } from "zod";
import {
  addSearch,
  editSearch,
  keepHit,
  listHits,
  listSearches,
  searchNow,
  showSearch,
} from "../../../core/corpus/literature/operations.ts";
import { putInTrash } from "../../../core/governance/trash.ts";
import { Button, Form } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Facts, Pager, Panel, Table, Tabs } from "../ui/lists.tsx";
import { Badge, Link, OutsideLink, Time, type Tone } from "../ui/text.tsx";
import { paged, read, textIn, to } from "../visit.ts";

type Listed = z.output<typeof listSearches.output>["items"][number];
type Hit = z.output<typeof listHits.output>["items"][number];

const STAGES = { terms: "making its terms", search: "searching", screen: "screening", fetch: "fetching papers" };
const HIT_STATES: Record<Hit["state"], [string, Tone]> = {
  new: ["to be screened", "busy"],
  wanted: ["to be fetched", "busy"],
  added: ["added", "good"],
  known: ["known", "plain"],
  "left-out": ["left out", "plain"],
  undecided: ["undecided", "warn"],
};

const State: FC<Listed> = ({ stage, stuck, waits, nextAt }) => {
  if (stuck) return <Badge state="stuck" tone="bad" />;
  if (stage !== "rest") return <Badge state={STAGES[stage]} tone="busy" />;
  return (
    <>
      {waits && <Badge state="delayed" tone="warn" />} Next: <Time at={nextAt} />
    </>
  );
};

const Hits: FC<z.output<typeof listHits.output>> = ({ items, next }) => (
  <>
    <Table
      rows={items}
      columns={{
        Paper: ({ title, year, url, sourceId, preprint }) => (
          <>
            {sourceId ? (
              <Link to={to`library/${sourceId}`}>{title}</Link>
            ) : (
              <OutsideLink url={url}>{title}</OutsideLink>
            )}
            <small>
              {year} {preprint && <Badge state="preprint" tone="warn" />}
            </small>
          </>
        ),
        State: ({ state }) => <Badge state={HIT_STATES[state][0]} tone={HIT_STATES[state][1]} />,
        Why: ({ reason, note }) => (
          <>
            {reason}
            {note && <small>{note}</small>}
          </>
        ),
        Actions: ({ id, state }) =>
          (state === "left-out" || state === "undecided") && (
            <Button operation={keepHit} fixed={{ id }} submit="Add it" />
          ),
      }}
      empty="No paper is here."
    />
    <Pager next={next} />
  </>
);

const routes = new Hono<InCockpit>();

routes.get("/", async (c) => {
  const { items, next } = await read(c, listSearches, paged(c));
  const actions = (
    <Form
      operation={addSearch}
      fields={{ question: { rows: 1 }, criteria: { rows: 2 }, since: { label: "First day" } }}
      folded="Add a standing search…"
      submit="Add it and search"
      next="searches/{id}"
      tone="primary"
    />
  );
  return page(
    c,
    { title: "Standing searches", lead: "Questions that are put to Europe PMC and OpenAlex each week.", actions },
    <>
      <Table
        rows={items}
        columns={{
          Question: ({ id, question, terms }) => (
            <>
              <Link to={to`searches/${id}`}>{question}</Link>
              <small>{terms}</small>
            </>
          ),
          "Papers added": ({ added }) => added,
          "Last searched": ({ searchedAt }) => <Time at={searchedAt} />,
          State: (search) => <State {...search} />,
        }}
        empty="There is none yet. Add a question in plain words, and new papers on it come into the library by themselves."
      />
      <Pager next={next} />
    </>,
  );
});

routes.get("/:id", async (c) => {
  const search = await read(c, showSearch, { id: c.req.param("id") });
  const { id, question, criteria, terms, since, services, stuck, waits, runId } = search;
  const hits = await read(c, listHits, { id, state: textIn(c, "state"), ...paged(c) });
  const actions = (
    <>
      <Button operation={searchNow} fixed={{ id }} submit="Search now" tone="primary" />
      <Form
        operation={editSearch}
        fixed={{ id }}
        fields={{ question: { rows: 1 }, criteria: { rows: 2 }, terms: { rows: 2 }, since: { label: "First day" } }}
        folded="Change it…"
        submit="Save"
      />
      <Button operation={putInTrash} fixed={{ kind: "search", id }} submit="Move to the trash" next="searches" />
    </>
  );
  return page(
    c,
    { title: question, up: { to: "searches", label: "Standing searches" }, actions },
    <>
      {stuck && <p class="notice bad">{stuck}</p>}
      {waits && <p class="notice warn">{waits}</p>}
      <Facts
        of={{
          State: runId ? (
            <Link to={to`runs/${runId}`}>
              <State {...search} />
            </Link>
          ) : (
            <State {...search} />
          ),
          Terms: terms,
          Criteria: criteria,
          "First day": since,
          ...Object.fromEntries(
            services.map(({ service, searchedAt }) => [`${service} searched`, <Time at={searchedAt} />]),
          ),
        }}
      />
      <Panel title="Hits">
        <Tabs name="state" options={{ "": "All", added: "Added", "left-out": "Left out", undecided: "Undecided" }} />
        <Hits {...hits} />
      </Panel>
    </>,
  );
});

export const searches: Section = { path: "searches", label: "Standing searches", routes };
