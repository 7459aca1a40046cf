import { Hono } from "hono";
import type { FC } from "hono/jsx";
import { z } from "zod";
import { type Context } from "../../../core/base/context.ts";
import { invoke } from "../../../core/base/operation.ts";
import { refusal, refused } from "../../../core/base/refusal.ts";
import { findApproval } from "../../../core/governance/approvals/decide.ts";
import { decideApproval, listApprovals, reopenApproval } from "../../../core/governance/approvals/operations.ts";
import { parsedJson } from "../forms/fields.ts";
import { Button } from "../forms/form.tsx";
import { backTo, Once, submitOnce } from "../forms/once.tsx";
import type { Notice } from "../notice.ts";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Lines } from "../ui/lines.tsx";
import { Empty, Pager, Panel, Tabs } from "../ui/lists.tsx";
import { Badge, Link, Time } from "../ui/text.tsx";
import { PageRefused, paged, pathTo, read, textIn, to, useVisit } from "../visit.ts";
import {
  Approval,
  approvalPage,
  kindLabel,
  kindNamed,
  mayDecide,
  readApproval,
  type ShownApproval,
} from "./approval.tsx";
import { inInboxOrder, ON_A_PAGE, toDecide, withDetails } from "./inbox-rows.ts";

/** Each is read in full, at a cost of several queries. */
const ON_ONE_SCREEN = 10;

const STATES = { open: "Open", parked: "Parked", approved: "Approved", rejected: "Rejected", void: "Withdrawn" };
const NOTHING: Record<string, string> = {
  open: "Nothing waits for you. What needs a person will appear here, and you are notified.",
  parked: "Nothing is parked. What nobody decides in time rests here until you reopen it.",
};
const up = { to: "approvals", label: "Inbox" };

type Row = z.output<typeof listApprovals.output>["items"][number] & { detail: string };

export const InboxLines: FC<{ rows: Row[] }> = ({ rows }) => (
  <Lines
    lines={rows.map(({ id, title, detail, state, urgent, createdAt }) => ({
      title: (
        <>
          {title} {urgent && state === "open" && <Badge state="urgent" />}
        </>
      ),
      detail,
      page: to`approvals/${id}`,
      at: createdAt,
      aside:
        state === "parked" ? (
          <Button operation={reopenApproval} fixed={{ id }} submit="Reopen" next={to`approvals/${id}`} />
        ) : undefined,
    }))}
  />
);

const routes = new Hono<InCockpit>();

routes.get("/", async (c) => {
  const state = textIn(c, "state") ?? "open";
  const { items, next } = await read(c, listApprovals, { state, ...paged(c), limit: ON_A_PAGE });
  const rows = await withDetails(c.var.ctx, inInboxOrder(items));
  return page(
    c,
    { title: "Inbox" },
    <>
      <Tabs name="state" options={STATES} current={state} />
      {items.length === 0 && <Empty>{NOTHING[state] ?? "Nothing here yet."}</Empty>}
      {[...Map.groupBy(rows, ({ kind }) => kind)].map(([kind, group]) => (
        <Panel
          title={kindLabel(c.var.ctx, kind)}
          aside={state === "open" && group.length > 1 && <Link to={to`approvals/kind/${kind}`}>Review together</Link>}
        >
          <InboxLines rows={group} />
        </Panel>
      ))}
      <Pager next={next} />
    </>,
  );
});

const shownTogether = z.array(z.object({ id: z.string(), hash: z.string() })).max(ON_ONE_SCREEN);

const ApproveAll: FC<{ shown: ShownApproval[] }> = ({ shown }) => (
  <form class="approve-all" method="post" action={pathTo(useVisit(), to`approvals/kind/${shown[0]?.kind ?? ""}`)}>
    <Once />
    <input type="hidden" name="shown" value={JSON.stringify(shownTogether.parse(shown))} />
    <button type="submit" class="primary">
      {shown[0]?.rejectable ? "Approve" : "Acknowledge"} all {shown.length} above
    </button>
  </form>
);

routes.get("/kind/:kind", async (c) => {
  const kind = c.req.param("kind");
  const { items, next } = await read(c, listApprovals, { kind, ...paged(c), limit: ON_ONE_SCREEN });
  const shown = await Promise.all(items.map(({ id }) => readApproval(c, id)));
  return page(
    c,
    { title: kindNamed(c.var.ctx, kind)?.label ?? "Decisions", up },
    <>
      {shown.length === 0 && <Empty>All of these are decided.</Empty>}
      {shown.map((approval) => (
        <Panel title={approval.title} aside={<Time at={approval.createdAt} />}>
          <Approval approval={approval} heading={approval.title} />
        </Panel>
      ))}
      {shown.length > 1 && mayDecide(c.var.ctx, kind) && !kindNamed(c.var.ctx, kind)?.singly && (
        <ApproveAll shown={shown} />
      )}
      <Pager next={next} />
    </>,
  );
});

async function approveAll(ctx: Context, shown: z.infer<typeof shownTogether>): Promise<Notice> {
  const refusals: string[] = [];
  for (const one of shown) {
    const found = await findApproval(ctx, one.id);
    const result =
      !refused(found) && found.kind.singly
        ? refusal("INVALID_INPUT", `${found.kind.label} are decided one by one.`)
        : await invoke(ctx, decideApproval, { ...one, decision: "approve" });
    if (refused(result)) refusals.push(result.message);
  }
  const text = [`Decided ${shown.length - refusals.length} of ${shown.length}.`, ...new Set(refusals)].join(" ");
  return { text, ok: refusals.length === 0 };
}

routes.post("/kind/:kind", async (c) => {
  const form = await c.req.formData().catch(() => new FormData());
  const shown = shownTogether.safeParse(parsedJson(z.string().catch("").parse(form.get("shown")), "shown"));
  if (!shown.success) throw new PageRefused(refusal("INVALID_INPUT", "Load the page again, then decide."));
  const back = to`approvals/kind/${c.req.param("kind")}`;
  return submitOnce(
    c,
    form,
    async () => ({ page: back, ...(await approveAll(c.var.ctx, shown.data)) }),
    backTo(c, back),
  );
});

// Where a decision leads: to the entry that stood below it if that still waits, or else to the first.
routes.get("/next", async (c) => {
  const open = await toDecide(c.var.ctx);
  const next = open.find((id) => id === textIn(c, "id")) ?? open[0];
  return c.redirect(pathTo(c, next ? to`approvals/${next}` : "approvals"), 303);
});

routes.get("/:id", (c) => approvalPage(c, c.req.param("id")));

export const inbox: Section = { path: "approvals", label: "Inbox", routes };
