import { Hono } from "hono";
import { currentDocuments } from "../../../core/governance/documents/documents.ts";
import { listLessons, writeLesson } from "../../../core/governance/lessons.ts";
import { putInTrash } from "../../../core/governance/trash.ts";
import { Button, Form } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Pager, Table, Tabs } from "../ui/lists.tsx";
import { Link, Time } from "../ui/text.tsx";
import { paged, read, textIn, to } from "../visit.ts";
import { WillBePublic } from "./public-note.tsx";

const routes = new Hono<InCockpit>().get("/", async (c) => {
  const state = textIn(c, "state") ?? "accepted";
  const { items, next } = await read(c, listLessons, { state, ...paged(c) });
  const tasks = (await currentDocuments(c.var.ctx, "playbooks/")).map(({ path }) =>
    path.replace(/^playbooks\/|\.md$/g, ""),
  );
  const actions = (
    <Form
      operation={writeLesson}
      fields={{ task: { label: "For", hint: "", options: tasks }, text: { label: "Lesson", rows: 3 } }}
      folded="Write a lesson…"
      submit="Add it"
      tone="primary"
    >
      <WillBePublic>This lesson</WillBePublic>
    </Form>
  );
  const lead = "The agent proposes them, or you write one. Only those that a person has accepted reach a later run.";
  return page(
    c,
    { title: "Lessons", lead, actions },
    <>
      <Tabs name="state" options={["accepted", "proposed", "struck"]} current={state} />
      <Table
        rows={items}
        columns={{
          Lesson: ({ text }) => text,
          For: ({ task }) => task,
          From: ({ runId }) => (runId ? <Link to={to`runs/${runId}`}>A run</Link> : "An operator"),
          When: ({ createdAt }) => <Time at={createdAt} />,
          Actions: ({ id }) =>
            state === "proposed" ? (
              <Link to="approvals/kind/lesson">Accept or strike</Link>
            ) : (
              <Button operation={putInTrash} fixed={{ kind: "lesson", id }} submit="Remove" />
            ),
        }}
        empty="No lesson here. When a run proposes one, it comes to the inbox."
      />
      <Pager next={next} />
    </>,
  );
});

export const lessons: Section = { path: "lessons", label: "Lessons", routes };
