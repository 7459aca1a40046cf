import { Hono } from "hono";
import { listTasks, runTask } from "../../../core/runs/operations/tasks.ts";
import { Button } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Pager, Table } from "../ui/lists.tsx";
import { Link, Time } from "../ui/text.tsx";
import { longPaged, read, to } from "../visit.ts";

const routes = new Hono<InCockpit>().get("/", async (c) => {
  const { items, next } = await read(c, listTasks, longPaged(c));
  return page(
    c,
    { title: "Tasks", lead: "A task that you run by hand still obeys its switches, caps and rate limit." },
    <>
      <Table
        rows={items}
        columns={{
          Task: ({ name, summary }) => (
            <>
              <Link to={to`runs?task=${name}`}>{name}</Link>
              <small>{summary}</small>
            </>
          ),
          Schedule: ({ schedule }) => schedule && <code class="figure">{schedule}</code>,
          Next: ({ nextAt }) => <Time at={nextAt} otherwise="on demand" />,
          Actions: ({ name }) => (
            <Button operation={runTask} fixed={{ task: name }} submit="Run now" next="runs/{run}" />
          ),
        }}
        empty="There is no task. Add a playbook under Documents."
      />
      <Pager next={next} first="First" more="More" />
    </>,
  );
});

export const tasks: Section = { path: "tasks", label: "Tasks", routes };
