import { Hono } from "hono";
import type { FC } from "hono/jsx";
import { KILL_SWITCH } from "../../../core/base/switches.ts";
import { after, DAY } from "../../../core/base/time.ts";
import { listApprovals } from "../../../core/governance/approvals/operations.ts";
import { listRuns } from "../../../core/runs/operations/runs.ts";
import { showStatus } from "../../../core/runs/operations/status.ts";
import { listTasks } from "../../../core/runs/operations/tasks.ts";
import { listWorklist } from "../../../core/watch/worklist/worklist.ts";
import { page, type Status } from "../page.tsx";
import type { InCockpit, Section, Visit } from "../section.ts";
import { Panel, Table } from "../ui/lists.tsx";
import { Badge, counted, Link, Time } from "../ui/text.tsx";
import { read, to } from "../visit.ts";
import { kindLabel } from "./approval.tsx";
import { Spending } from "./costs.tsx";
import { RunTable } from "./runs.tsx";
import { TurnOff } from "./switches.tsx";
import { WorklistTable } from "./watch.tsx";

const AT_A_GLANCE = 6;

function summaryOf({ waitingForPerson, running, queued }: Status): string {
  const waiting = waitingForPerson === 0 ? "Nothing" : counted(waitingForPerson, "decision");
  const work = running + queued > 0 ? ` Runs: ${running} under way, ${queued} queued.` : "";
  return `${waiting} ${waitingForPerson > 1 ? "wait" : "waits"} for you.${work}`;
}

/** What runs, what failed within a day, then the latest work. Most runs are idle, and would crowd these out. */
async function notableRuns(c: Visit) {
  const inState = async (state: string) => (await read(c, listRuns, { state, limit: AT_A_GLANCE })).items;
  const [running, failed, done] = await Promise.all([inState("running"), inState("failed"), inState("done")]);
  return [...running, ...failed.filter(({ at }) => after(at, DAY) > c.var.ctx.now()), ...done];
}

/** What waits for a cap, a limit or a switch, and the slots that one of those has cost within a day, by cause. */
async function heldBack(c: Visit) {
  const inState = async (state: string) => (await read(c, listRuns, { state, limit: 4 * AT_A_GLANCE })).items;
  const [queued, skipped] = await Promise.all([inState("queued"), inState("skipped")]);
  const held = [...queued.filter(({ code }) => code), ...skipped.filter(({ at }) => after(at, DAY) > c.var.ctx.now())];
  return Array.from(
    Map.groupBy(held, ({ summary }) => summary),
    ([cause, runs]) => ({ cause, runs: [...new Map(runs.toReversed().map((run) => [run.task, run])).values()] }),
  );
}

const Warnings: FC<Status> = ({ warnings, switchesOff }) => {
  const off = switchesOff.filter((name) => name !== KILL_SWITCH);
  return (
    <>
      {warnings.map((warning) => (
        <p class="notice warn">{warning}</p>
      ))}
      {off.length > 0 && (
        <p class="notice warn">
          Switched off: <Link to="switches">{off.join(", ")}</Link>
        </p>
      )}
    </>
  );
};

const routes = new Hono<InCockpit>().get("/", async (c) => {
  const [status, open, overdue, held, runs, tasks] = await Promise.all([
    read(c, showStatus),
    read(c, listApprovals, { limit: AT_A_GLANCE }),
    read(c, listWorklist, { limit: 3 }),
    heldBack(c),
    notableRuns(c),
    read(c, listTasks),
  ]);
  const actions = !status.killSwitchPulled && <TurnOff name={KILL_SWITCH} />;
  return page(
    c,
    { title: "Today", lead: summaryOf(status), actions, status },
    <>
      <Warnings {...status} />
      <Panel title="Waiting for you" aside={<Link to="approvals">Inbox</Link>}>
        <Table
          rows={open.items}
          columns={{
            Decision: ({ id, title, urgent }) => (
              <>
                <Link to={to`approvals/${id}`}>{title}</Link> {urgent && <Badge state="urgent" />}
              </>
            ),
            Kind: ({ kind }) => <small>{kindLabel(c.var.ctx, kind)}</small>,
            Since: ({ createdAt }) => <Time at={createdAt} />,
          }}
          empty="Nothing to decide. What needs a person will appear here."
        />
        {open.next !== null && <Link to="approvals">{status.waitingForPerson - open.items.length} more</Link>}
        {status.parked > 0 && <Link to="approvals?state=parked">{counted(status.parked, "parked decision")}</Link>}
      </Panel>
      {overdue.items.length > 0 && (
        <Panel title="Overdue" aside={<Link to="worklist">Worklist</Link>}>
          <WorklistTable items={overdue.items} />
        </Panel>
      )}
      {held.length > 0 && (
        <Panel title="Held back">
          <Table
            rows={held}
            empty="Nothing is held back."
            columns={{
              Why: ({ cause }) => cause,
              Tasks: ({ runs }) =>
                runs.map(({ id, task }, n) => (
                  <>
                    {n > 0 && ", "}
                    <Link to={to`runs/${id}`}>{task}</Link>
                  </>
                )),
            }}
          />
        </Panel>
      )}
      <div class="columns">
        <Panel title="Spending" aside={<Link to="costs">Costs</Link>}>
          <Spending {...status.spend} />
        </Panel>
        <Panel title="Next" aside={<Link to="tasks">Tasks</Link>}>
          <Table
            rows={tasks.items.filter(({ nextAt }) => nextAt).slice(0, 4)}
            columns={{
              Task: ({ name }) => <Link to={to`runs?task=${name}`}>{name}</Link>,
              Due: ({ nextAt }) => <Time at={nextAt} />,
            }}
            empty="No task has a schedule. Give a playbook one under Documents."
          />
        </Panel>
      </div>
      <Panel title="What ran" aside={<Link to="runs">Runs</Link>}>
        <RunTable runs={runs} />
      </Panel>
    </>,
  );
});

export const today: Section = { path: "today", label: "Today", routes };
