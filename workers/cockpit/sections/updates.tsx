import { Hono } from "hono";
import { beginUpdate, listUpdates, SHOWN } from "../../../core/editorial/updates/operations.ts";
import { Button } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Pager, Table, Tabs } from "../ui/lists.tsx";
import { Badge, Link, Time, type Tone } from "../ui/text.tsx";
import { paged, read, textIn, to } from "../visit.ts";

const TONES: Record<string, Tone> = { contradicts: "bad", extends: "warn", confirms: "good", unread: "warn" };
const STANDINGS = {
  unasked: "It is being compared.",
  noted: "",
  waiting: "",
  "under-way": "The update is under way.",
  included: "The article cites it.",
  "left-out": "An update was proposed, and it was left out.",
};

const routes = new Hono<InCockpit>();

routes.get("/", async (c) => {
  const shown = textIn(c, "show") ?? "related";
  const { items, next } = await read(c, listUpdates, { show: shown, ...paged(c) });
  const lead = "What new papers mean for your articles. One that extends or contradicts an article starts an update.";
  const actions = <Button operation="task_run" fixed={{ task: "paper-watch" }} submit="Compare new papers now" />;
  return page(
    c,
    { title: "Updates", lead, actions },
    <>
      <Tabs name="show" options={SHOWN} current={shown} />
      <Table
        rows={items}
        columns={{
          Paper: ({ sourceId, paper, createdAt }) => (
            <>
              <Link to={to`library/${sourceId}`}>{paper}</Link>
              <small>
                <Time at={createdAt} />
              </small>
            </>
          ),
          Finding: ({ verdict, reason }) => (
            <>
              {verdict && <Badge state={verdict} tone={TONES[verdict] ?? "plain"} />}
              <small>{reason}</small>
            </>
          ),
          Article: ({ articleId, article }) => <Link to={to`articles/${articleId}`}>{article}</Link>,
          Update: ({ articleId, sourceId, standing, waits }) => (
            <>
              {["noted", "waiting", "left-out"].includes(standing) && (
                <Button
                  operation={beginUpdate}
                  fixed={{ id: articleId, papers: standing === "waiting" ? [] : [sourceId] }}
                  submit="Update"
                />
              )}
              <small>{waits ?? STANDINGS[standing]}</small>
            </>
          ),
        }}
        empty="Nothing yet. Each paper that is imported or found is compared with the articles on its subject, within the hour."
      />
      <Pager next={next} />
    </>,
  );
});

export const updates: Section = { path: "updates", label: "Updates", routes };
