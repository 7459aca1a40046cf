import { Hono } from "hono";
import { notFound } from "../../../core/base/operation.ts";
import { currentDocuments } from "../../../core/governance/documents/documents.ts";
import { scheduleTask } from "../../../core/runs/operations/schedule.ts";
import { listTasks, runTask } from "../../../core/runs/operations/tasks.ts";
import { playbookPath, taskNameOf } from "../../../core/runs/playbooks/playbook.ts";
import { crowdingWarning, scheduleInWords, spokenSchedule } from "../../../core/runs/schedule-words.ts";
import { slotsAfter } from "../../../core/runs/slots.ts";
import { Button, Form } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section, Visit } from "../section.ts";
import { Pager, Panel, Table } from "../ui/lists.tsx";
import { Badge, Link, Time } from "../ui/text.tsx";
import { longPaged, mayCall, PageRefused, read, to } from "../visit.ts";

const TIMES_SHOWN = 5;

const OFTEN: Record<string, string> = {
  never: "Only on demand",
  day: "Once a day",
  month: "Once a month",
  cron: "As the cron fields say",
};
const SCHEDULE_FIELDS = {
  every: {
    label: "How often",
    hint: "",
    options: Object.fromEntries(spokenSchedule.shape.every.options.map((one) => [one, OFTEN[one] ?? `Every ${one}`])),
  },
  at: {},
  until: {},
  days: {},
  dayOfMonth: {},
  cron: { label: "Cron fields" },
};

/** The tasks whose schedule this person can set: those that have a playbook. */
async function schedulable(c: Visit): Promise<string[]> {
  const { ctx } = c.var;
  return mayCall(ctx, scheduleTask)
    ? (await currentDocuments(ctx, "playbooks/")).map(({ path }) => taskNameOf(path))
    : [];
}

const routes = new Hono<InCockpit>();

routes.get("/", async (c) => {
  const [{ items, next }, own] = await Promise.all([read(c, listTasks, longPaged(c)), schedulable(c)]);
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
          Schedule: ({ name, schedule }) => {
            const words = schedule ? scheduleInWords(schedule) : "On demand";
            return (
              <>
                {own.includes(name) ? <Link to={to`tasks/schedule?task=${name}`}>{words}</Link> : words}{" "}
                {crowdingWarning(name, schedule ?? undefined) && <Badge state="very often" tone="warn" />}
              </>
            );
          },
          Next: ({ nextAt }) => <Time at={nextAt} otherwise="" />,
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

routes.get("/schedule", async (c) => {
  const { ctx } = c.var;
  const [{ items }, own] = await Promise.all([read(c, listTasks), schedulable(c)]);
  const task = items.find(({ name }) => name === c.req.query("task"));
  if (!task) throw new PageRefused(notFound("task", "of that name"));
  const { name, summary, schedule } = task;
  const times = schedule ? [...slotsAfter(schedule, ctx.settings.timeZone, ctx.now()).take(TIMES_SHOWN)] : [];
  const warning = crowdingWarning(name, schedule ?? undefined);
  const actions = own.includes(name) && (
    <Link to={to`documents/show?path=${playbookPath(name)}`} class="button">
      Its playbook
    </Link>
  );
  return page(
    c,
    { title: `When ${name} runs`, lead: summary, up: { to: "tasks", label: "Tasks" }, actions },
    <>
      {warning && <p class="notice warn">{warning}</p>}
      <Panel title={schedule ? scheduleInWords(schedule) : "Only on demand"}>
        {times.length > 0 && (
          <p>
            Next, in {ctx.settings.timeZone}: {times.map((at, n) => [n > 0 && ", ", <Time at={at} />])}
          </p>
        )}
        {own.includes(name) && (
          <Form
            operation={scheduleTask}
            fixed={{ task: name }}
            fields={SCHEDULE_FIELDS}
            submit="Save"
            tone="primary"
            inPlace
          />
        )}
      </Panel>
    </>,
  );
});

export const tasks: Section = { path: "tasks", label: "Tasks", routes };
