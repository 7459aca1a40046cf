import { and, eq, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { approvals } from "../../d1/schema/governance.ts";
import { visits } from "../../d1/schema/playbooks.ts";
import { among } from "../../d1/store.ts";
import { SYSTEM } from "../base/actor.ts";
import type { Context, Unconditional, Write } from "../base/context.ts";
import { cockpitUrl } from "../base/operation.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import {
  type ApprovalKind,
  requestApproval,
  undecided,
  voidApproval,
  voided,
} from "../governance/approvals/approval.ts";
import { kindFor, type SuggestionKind } from "./kind.ts";
import {
  aSuggestion,
  carryOut,
  isFactChecked,
  LAPSED,
  makeSuggestion,
  type Request,
  type Suggestion,
} from "./suggestion.ts";
import { showSuggestion } from "./view.ts";

export function approvalOf({ kind, label, autonomy }: SuggestionKind): ApprovalKind<Suggestion> {
  return {
    kind,
    label,
    role: "editor",
    autonomy: autonomy && { ...autonomy, covers: isFactChecked },
    payload: aSuggestion,
    gist: ({ before, after }) =>
      Object.keys(before).length > 0
        ? `Changes: ${Object.keys(after)
            .filter((name) => after[name] !== before[name])
            .join(", ")}`
        : Object.values(after).filter(Boolean).join(" · "),
    async show(ctx, suggestion) {
      const isThis = and(
        undecided({ kind }, suggestion.subject),
        eq(sql`${approvals.payload} ->> 'by'`, suggestion.by),
      );
      return showSuggestion(ctx, suggestion, (await ctx.store.count(approvals, isThis)) > 0);
    },
    async approve(ctx, suggestion, edit) {
      const done = await carryOut(ctx, suggestion, edit);
      if (!refused(done)) return done.writes;
      const system = ctx.as(SYSTEM);
      if (done.code === LAPSED) await system.commit(voidApproval(system, { kind }, suggestion.subject));
      return done;
    },
    reject: async () => [],
  };
}

/** Puts a suggestion into the inbox, in the place of any other of its kind about the same subject. */
export function askAbout(ctx: Context, suggestion: Suggestion): Write | Refusal {
  const kind = kindFor(ctx, suggestion.operation);
  const { subject, title } = suggestion;
  const run = "run" in ctx.actor ? ctx.actor.run : undefined;
  const gathers = run && run.trigger !== "manual";
  const proposal = { subject, title, task: run?.task, gathers, payload: suggestion };
  return refused(kind) ? kind : requestApproval(ctx, approvalOf(kind), proposal);
}

/** Makes a suggestion, and gives the writes that put it into the inbox. */
export async function suggest(ctx: Context, request: Request): Promise<Write | Refusal> {
  const suggestion = await makeSuggestion(ctx, request);
  return refused(suggestion) ? suggestion : askAbout(ctx, suggestion);
}

/** What an operation does for a token, which a model may hold. */
export async function leaveToPerson<Input>(
  ctx: Context,
  { operation }: SuggestionKind<Input>,
  input: Input,
): Promise<{ message: string } | Refusal> {
  const writes = await suggest(ctx, { operation, input });
  const message = `The change waits for approval: ${cockpitUrl(ctx, "approvals")}`;
  return refused(writes) ? writes : ((await ctx.commit(writes)) ?? { message });
}

/** Matches the approvals that are suggestions and have not been decided. */
export function waitingSuggestions(ctx: Context): SQL | undefined {
  const kinds = ctx.parts("suggestionKinds").map(({ kind }) => kind);
  return and(among(approvals.kind, kinds), isNull(approvals.decidedAt));
}

/** Goes with a change to these subjects. It voids what playbooks have suggested about them as they were. */
export function voidSuggestions(ctx: Context, ...subjects: string[]): Unconditional {
  const followsVersion = sql`${approvals.payload} ->> 'version' is not null`;
  const where = and(waitingSuggestions(ctx), among(approvals.subject, subjects), followsVersion);
  return [
    // What was found may still hold, so its subject is due again.
    ctx.store.delete(visits, inArray(visits.subject, ctx.store.select(approvals, approvals.subject, where))),
    ctx.store.update(approvals, voided(ctx), where),
  ];
}
