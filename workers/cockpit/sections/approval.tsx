import type { FC } from "hono/jsx";
import type { z } from "zod";
import { hasRole } from "../../../core/base/actor.ts";
import type { Context } from "../../../core/base/context.ts";
import { KILL_SWITCH } from "../../../core/base/switches.ts";
import { researchAgain } from "../../../core/editorial/pipeline/send-back.ts";
import type { ApprovalKind } from "../../../core/governance/approvals/approval.ts";
import { decideApproval, reopenApproval, type showApproval } from "../../../core/governance/approvals/operations.ts";
import type { Action } from "../../../core/governance/approvals/view.ts";
import { switchOn } from "../../../core/runs/operations/switches.ts";
import { Button, Form } from "../forms/form.tsx";
import { Blocks } from "../ui/blocks.tsx";
import { Link } from "../ui/text.tsx";
import { mayCall, to, useVisit } from "../visit.ts";
import { Resume } from "./switches.tsx";

export type ShownApproval = z.output<typeof showApproval.output>;

export function kindNamed(ctx: Context, name: string): ApprovalKind | undefined {
  return ctx.parts("approvalKinds").find(({ kind }) => kind === name);
}

export function mayDecide(ctx: Context, kind: string): boolean {
  return hasRole(ctx.actor, kindNamed(ctx, kind)?.role ?? "admin");
}

const Decision: FC<{ approval: ShownApproval; next?: string }> = ({ approval, next }) => {
  const { id, hash, kind, task, rejectable, view } = approval;
  const { ctx } = useVisit().var;
  if (!mayDecide(ctx, kind)) return <p class="muted">Your role cannot decide this.</p>;
  const singly = kindNamed(ctx, kind)?.singly;
  const approve = {
    operation: decideApproval,
    fixed: { id, hash, decision: "approve" },
    tone: "primary",
    next,
  } as const;
  return (
    <>
      <Button {...approve} submit={singly ?? (rejectable ? "Approve" : "Acknowledge")} />
      {view.editable !== undefined && (
        <Form
          {...approve}
          folded="Edit…"
          fields={{
            edit: {
              label: "Text",
              value: view.editable,
              rows: view.editable.length > 500 ? 20 : 5,
              onlyIfChanged: true,
            },
          }}
          submit={singly ? "Check this wording" : "Approve with these edits"}
        />
      )}
      {rejectable && (
        <Form
          operation={decideApproval}
          fixed={{ id, hash, decision: "reject" }}
          folded="Reject…"
          fields={{
            note: {
              hint: task ? `Say why. The next run of ${task} receives this.` : "Say why. It is kept with the decision.",
            },
          }}
          submit="Reject"
          next={next}
          tone="danger"
        />
      )}
    </>
  );
};

/** Resuming goes by way of the backlog, wherever it is offered, and further research by way of choosing papers. */
export const Offer: FC<Action> = ({ label, operation, input }) => {
  if (operation === switchOn.name)
    return <Resume name={typeof input.name === "string" ? input.name : KILL_SWITCH} label={label} />;
  if (operation !== researchAgain.name || typeof input.id !== "string")
    return <Form operation={operation} fixed={input} submit={label} compact />;
  return mayCall(useVisit().var.ctx, researchAgain) ? (
    <Link to={to`topics/${input.id}/research`} class="button">
      {label}…
    </Link>
  ) : null;
};

/** What is proposed, in full, and the controls that decide exactly this. Belongs inside a `Panel`. */
export const Approval: FC<{ approval: ShownApproval; next?: string }> = ({ approval, next }) => {
  const { id, state, view } = approval;
  const undecided = state === "open" || state === "parked";
  return (
    <>
      <Blocks blocks={view.blocks} />
      {undecided && (
        <div class="actions decision">
          {state === "open" ? (
            <Decision approval={approval} next={next} />
          ) : (
            <Button operation={reopenApproval} fixed={{ id }} submit="Reopen" tone="primary" />
          )}
          {view.actions?.map((action) => (
            <Offer {...action} />
          ))}
        </div>
      )}
    </>
  );
};
