import { Hono } from "hono";
import type { FC } from "hono/jsx";
import { listApprovals, reopenApproval } from "../../../core/governance/approvals/operations.ts";
import { showAllowances } from "../../../core/governance/autonomy/operations.ts";
import { Button } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section, Visit } from "../section.ts";
import { Lines } from "../ui/lines.tsx";
import { Empty, Pager, Panel, Tabs } from "../ui/lists.tsx";
import { Badge, Link } from "../ui/text.tsx";
import { paged, pathTo, read, textIn, to } from "../visit.ts";
import { approvalPage, kindLabel } from "./approval.tsx";
import { batchRoutes } from "./approval-batch.tsx";
import { Autonomy } from "./autonomy.tsx";
import { type InboxRow, inInboxOrder, ON_A_PAGE, openRows, toDecide, withDetails } from "./inbox-rows.ts";

const STATES = { open: "Open", parked: "Parked", approved: "Approved", rejected: "Rejected", void: "Withdrawn" };
const NOTHING: Record<string, string> = {
  open: "Nothing waits for you. What needs a person will appear here, and you are notified.",
  parked: "Nothing is parked. What nobody decides in time rests here until you reopen it.",
};

export const InboxLines: FC<{ rows: InboxRow[] }> = ({ rows }) => (
  <Lines
    lines={rows.map(({ id, title, detail, state, urgent, createdAt, page, gathersUntil }) => ({
      title: (
        <>
          {title} {urgent && state === "open" && <Badge state="urgent" />}
        </>
      ),
      detail,
      page: page ?? to`approvals/${id}`,
      at: gathersUntil ?? createdAt,
      aside:
        state === "parked" ? (
          <Button operation={reopenApproval} fixed={{ id }} submit="Reopen" next={to`approvals/${id}`} />
        ) : undefined,
    }))}
  />
);

async function rowsIn(c: Visit, state: string): Promise<{ rows: InboxRow[]; next: number | null }> {
  if (state === "open") return openRows(c, paged(c));
  const { items, next } = await read(c, listApprovals, { state, ...paged(c), limit: ON_A_PAGE });
  return { rows: await withDetails(c.var.ctx, inInboxOrder(items)), next };
}

const routes = new Hono<InCockpit>();

routes.get("/", async (c) => {
  const state = textIn(c, "state") ?? "open";
  const [{ rows, next }, allowances] = await Promise.all([
    rowsIn(c, state),
    state === "open" && read(c, showAllowances),
  ]);
  const { asking = [], gathering = [] } = Object.groupBy(rows, (row) => (row.gathersUntil ? "gathering" : "asking"));
  return page(
    c,
    { title: "Inbox" },
    <>
      <Tabs name="state" options={STATES} current={state} />
      {asking.length === 0 && <Empty>{NOTHING[state] ?? "Nothing here yet."}</Empty>}
      {[...Map.groupBy(asking, ({ kind }) => kind)].map(([kind, group]) => (
        <Panel
          title={kindLabel(c.var.ctx, kind)}
          aside={state === "open" && group.length > 1 && <Link to={to`approvals/kind/${kind}`}>Review together</Link>}
        >
          <InboxLines rows={group} />
        </Panel>
      ))}
      {gathering.length > 0 && (
        <Panel title="Still gathering">
          <p class="muted">More may join these until the time shown, when you are asked. You can decide them sooner.</p>
          <InboxLines rows={gathering} />
        </Panel>
      )}
      <Pager next={next} />
      {allowances && <Autonomy items={allowances.items} />}
    </>,
  );
});

routes.route("/kind", batchRoutes);

// Where a decision leads: to the entry that stood below it if that still waits, or else to the first.
routes.get("/next", async (c) => {
  const open = await toDecide(c);
  const next = open.find(({ approvals }) => approvals.includes(textIn(c, "id") ?? "")) ?? open[0];
  return c.redirect(pathTo(c, next?.page ?? "approvals"), 303);
});

routes.get("/:id", (c) => approvalPage(c, c.req.param("id")));

export const inbox: Section = { path: "approvals", label: "Inbox", routes };
