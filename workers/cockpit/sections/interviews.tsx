import { Hono } from "hono";
import type { FC } from "hono/jsx";
import type { z } from "zod";
import { listBacklinks } from "../../../core/interviews/mentions/backlinks.ts";
import {
  answerInterview,
  listInterviews,
  resumeInterview,
  showInterview,
  startInterview,
  withdrawInterview,
} from "../../../core/interviews/operations.ts";
import { transition } from "../../../core/interviews/transition.ts";
import type { InterviewStage } from "../../../d1/schema/interviews.ts";
import { Button, Form } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Facts, Pager, Panel, Table } from "../ui/lists.tsx";
import { Badge, Link, OutsideLink, Time } from "../ui/text.tsx";
import { paged, read, to } from "../visit.ts";

const STAGE_WORDS: Record<InterviewStage, string> = {
  accepted: "Their wishes are being read",
  research: "Their website is being read",
  questions: "The questions are to be written",
  asked: "Waits for their answers",
  writing: "The text is being written",
  review: "Waits for their confirmation",
  confirmed: "Confirmed",
  publishing: "At the interviews desk",
  listing: "The profile is going live",
  live: "Live",
  withdrawn: "Withdrawn",
};

const COLUMNS: Record<string, InterviewStage[]> = {
  Agreed: ["accepted"],
  Research: ["research"],
  Questions: ["questions", "asked"],
  Text: ["writing", "review"],
  Publication: ["confirmed", "publishing", "listing"],
  Over: ["live", "withdrawn"],
};

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

const css = `
.board { display: grid; grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); gap: 0.6rem; margin-bottom: 1.5rem; }
.board > section { padding: 0.6rem; border-radius: var(--radius); background: var(--sunk); }
.board h2 { margin: 0 0 0.5rem; font-size: 1rem; }
.board ul { display: grid; gap: 0.5rem; margin: 0; padding: 0; list-style: none; }
.board li { padding: 0.6rem; border: 1px solid var(--line); border-radius: var(--radius); background: var(--card); }
.board li { overflow-wrap: anywhere; }
.board small { display: block; color: var(--muted); }
.board .pager:empty { display: none; }
.as-written { white-space: pre-wrap; }
`;

type Card = z.output<typeof listInterviews.output>["items"][number];

const Marks: FC<{ of: Card }> = ({ of: { stuck, waits, silence } }) => (
  <>
    {stuck && <Badge state="stuck" tone="bad" />} {silence !== "none" && <Badge state={silence} tone="warn" />}
    {waits && <small>{waits}</small>}
  </>
);

const Column: FC<{ name: string; items: Card[]; next: number | null }> = ({ name, items, next }) => (
  <section>
    <h2>{name}</h2>
    {items.length === 0 && <small>None</small>}
    <ul>
      {items.map((card) => (
        <li>
          <Link to={to`interviews/${card.id}`}>{card.organisation}</Link>
          <small>{STAGE_WORDS[card.stage]}</small>
          <small>
            <Time at={card.movedAt} />
          </small>
          <Marks of={card} />
        </li>
      ))}
    </ul>
    <Pager name={name} next={next} />
  </section>
);

const routes = new Hono<InCockpit>();

routes.get("/", async (c) => {
  const column = async ([name, stages]: [string, InterviewStage[]]) => ({
    name,
    ...(await read(c, listInterviews, { stages, ...paged(c, name) })),
  });
  const [columns, links] = await Promise.all([
    Promise.all(Object.entries(COLUMNS).map(column)),
    read(c, listBacklinks, paged(c)),
  ]);
  const actions = (
    <Form
      operation={startInterview}
      folded="Start an interview…"
      submit="Start it"
      next="interviews/{id}"
      tone="primary"
    />
  );
  return page(
    c,
    {
      title: "Interviews",
      lead: "A yes to your outreach starts one. Nothing appears before the person has confirmed it.",
      actions,
    },
    <>
      <div class="board">
        {columns.map((one) => (
          <Column {...one} />
        ))}
      </div>
      <Panel title="Links to your site">
        <Table
          rows={links.items}
          columns={{
            Page: ({ url }) => <OutsideLink url={url} />,
            Kind: ({ kind }) => kind,
            Found: ({ foundAt }) => <Time at={foundAt} />,
            Gone: ({ goneAt }) => <Time at={goneAt} otherwise="" />,
          }}
          empty="None has been found yet. The sites of partners and referrers are read at 16:00."
        />
        <Pager next={links.next} />
      </Panel>
    </>,
  );
});

/** What `interview_resume` would do now, if anything. */
function wayOn({ stage, stuck, silence, writings }: z.output<typeof showInterview.output>): string | false {
  if (stage === "review") return "Send a new link";
  if (stage === "asked") return writings.length > 0 ? "Write from the answers so far" : "Send the questions again";
  return (stuck !== null || silence === "resting") && "Let it go on";
}

routes.get("/:id", async (c) => {
  const one = await read(c, showInterview, { id: c.req.param("id") });
  const { id, stage, wishes, text } = one;
  const onward = wayOn(one);
  const actions = (
    <>
      {onward && <Button operation={resumeInterview} fixed={{ id }} submit={onward} />}
      {transition(one, "wrote") && (
        <Form
          operation={answerInterview}
          fixed={{ id }}
          fields={{ text: { rows: 12 } }}
          folded="Paste answers…"
          submit="Write the text"
          tone="primary"
        />
      )}
      {transition(one, "withdrawn") && (
        <Form operation={withdrawInterview} fixed={{ id }} folded="Withdraw…" submit="Withdraw it" tone="danger" />
      )}
    </>
  );
  return page(
    c,
    {
      title: one.organisation,
      lead: (
        <>
          {STAGE_WORDS[stage]} <Marks of={{ ...one, waits: null }} />
        </>
      ),
      up: { to: "interviews", label: "Interviews" },
      actions,
    },
    <>
      {(one.stuck ?? one.waits) && <p class="notice warn">{one.stuck ?? one.waits}</p>}
      <Facts
        of={{
          "Questions wished": wishes.questions,
          "Form of address": wishes.form,
          Language: LANGUAGES.of(wishes.language),
          "Questions from": wishes.questionsOn,
          "Not to appear before": wishes.publishOn,
          Since: <Time at={one.movedAt} />,
          Mail: one.threadId && <Link to={to`mail/threads/${one.threadId}`}>Its thread</Link>,
          Article: one.articleId && <Link to={to`articles/${one.articleId}`}>Preview and revisions</Link>,
          Run: one.runId && <Link to={to`runs/${one.runId}`}>This stage's run</Link>,
        }}
      />
      {text && (
        <Panel title={text.title}>
          <p>{text.introduction}</p>
          {text.exchanges.map(({ question, passages }) => (
            <>
              <h3>{question}</h3>
              <p class="as-written">{passages.join("\n\n")}</p>
            </>
          ))}
        </Panel>
      )}
      <Panel title="What they wrote">
        <Table
          rows={one.writings}
          columns={{ Kind: ({ kind }) => kind, Text: ({ text }) => <span class="as-written">{text}</span> }}
          empty="Nothing."
        />
      </Panel>
      <Panel title="Questions">
        <Table
          rows={one.questions}
          columns={{ Question: ({ text }) => text, "Rests on": ({ note }) => one.notes[note - 1]?.point }}
          empty="They follow the research."
        />
      </Panel>
      <Panel title="Research">
        <Table
          rows={one.notes}
          columns={{
            Point: ({ point }) => point,
            Quote: ({ quote }) => <q>{quote}</q>,
            Page: ({ url }) => <OutsideLink url={url} />,
          }}
          empty="Their website has not been read yet."
        />
      </Panel>
    </>,
  );
});

export const interviews: Section = { path: "interviews", label: "Interviews", routes, css };
