import { Hono } from "hono";
import type { FC } from "hono/jsx";
import { z } from "zod";
import { invoke } from "../../../core/base/operation.ts";
import { refusal, refused } from "../../../core/base/refusal.ts";
import { BATCH_SIZE } from "../../../core/governance/approvals/approval.ts";
import { decideBatch } from "../../../core/governance/approvals/batch-operations.ts";
import { listApprovals } from "../../../core/governance/approvals/operations.ts";
import { parsedJson } from "../forms/fields.ts";
import { backTo, Once, submitOnce } from "../forms/once.tsx";
import { page } from "../page.tsx";
import type { InCockpit } from "../section.ts";
import { Empty, Pager, Panel } from "../ui/lists.tsx";
import { Time } from "../ui/text.tsx";
import { PageRefused, paged, pathTo, read, to, useVisit } from "../visit.ts";
import { Approval, kindNamed, mayDecide, readApproval, type ShownApproval } from "./approval.tsx";

/** Each item has forms of its own, and forms cannot be nested. So its tick box names this one. */
const FORM = "batch";

const shownTogether = z.array(z.object({ id: z.string(), hash: z.string() })).max(BATCH_SIZE);

const verbFor = ({ rejectable }: ShownApproval) => (rejectable ? "Approve" : "Acknowledge");

const Tick: FC<{ approval: ShownApproval }> = ({ approval }) => (
  <label class="flag">
    <input
      type="checkbox"
      form={FORM}
      name="ticked"
      value={approval.id}
      checked
      aria-label={`${verbFor(approval)}: ${approval.title}`}
    />
    <span>{verbFor(approval)}</span>
  </label>
);

const DecideTicked: FC<{ first: ShownApproval; shown: ShownApproval[] }> = ({ first, shown }) => (
  <form
    id={FORM}
    class="panel form decide-ticked"
    method="post"
    action={pathTo(useVisit(), to`approvals/kind/${first.kind}`)}
  >
    <Once />
    <input type="hidden" name="shown" value={JSON.stringify(shownTogether.parse(shown))} />
    {first.rejectable && (
      <>
        <label>
          <span>Those that you have unticked</span>
          <select name="unticked">
            <option value="leave">stay in the inbox</option>
            <option value="reject">are rejected</option>
          </select>
        </label>
        <label>
          <span>Why they are rejected</span>
          <input name="note" maxlength={2000} />
          <small>Optional. It counts as the note of each rejection.</small>
        </label>
      </>
    )}
    <button type="submit" class="primary">
      {verbFor(first)} the ticked ones
    </button>
  </form>
);

export const batchRoutes = new Hono<InCockpit>();

batchRoutes.get("/:kind", async (c) => {
  const { ctx } = c.var;
  const kind = c.req.param("kind");
  const { items, next } = await read(c, listApprovals, { kind, ...paged(c), limit: BATCH_SIZE });
  const shown = await Promise.all(items.map(({ id }) => readApproval(c, id)));
  const [first, second] = shown;
  const together = first && second && mayDecide(ctx, kind) && !kindNamed(ctx, kind)?.singly;
  const lead = together && `Untick the exceptions among these ${shown.length}, then press once at the end.`;
  return page(
    c,
    { title: kindNamed(ctx, kind)?.label ?? "Decisions", lead, up: { to: "approvals", label: "Inbox" } },
    <>
      {!first && <Empty>All of these are decided.</Empty>}
      {shown.map((approval) => (
        <Panel
          title={approval.title}
          aside={together ? <Tick approval={approval} /> : <Time at={approval.createdAt} />}
        >
          <Approval approval={approval} heading={approval.title} inBatch={Boolean(together)} />
        </Panel>
      ))}
      {together && <DecideTicked first={first} shown={shown} />}
      <Pager next={next} />
    </>,
  );
});

batchRoutes.post("/:kind", async (c) => {
  const form = await c.req.formData().catch(() => new FormData());
  const textOf = (name: string) => z.string().catch("").parse(form.get(name));
  const shown = shownTogether.safeParse(parsedJson(textOf("shown"), "shown")).data;
  if (!shown) throw new PageRefused(refusal("INVALID_INPUT", "Load the page again, then decide."));
  const kind = c.req.param("kind");
  const ticked = form.getAll("ticked");
  const approve = shown.filter(({ id }) => ticked.includes(id));
  const reject = textOf("unticked") === "reject" ? shown.filter(({ id }) => !ticked.includes(id)) : [];
  const back = to`approvals/kind/${kind}`;
  async function decide() {
    const done = await invoke(c.var.ctx, decideBatch, { kind, approve, reject, note: textOf("note") });
    if (refused(done)) return done;
    const ok = done.refused.length === 0;
    const isThrough = ok && approve.length + reject.length === shown?.length;
    return { page: isThrough ? "approvals/next" : back, text: done.message, ok };
  }
  return submitOnce(c, form, decide, backTo(c, back));
});
