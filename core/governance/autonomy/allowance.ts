import { and, between, eq, isNotNull, type SQL, sql } from "drizzle-orm";
import { documents } from "../../../d1/schema/desk.ts";
import { type Allowance, type Approval, allowances, approvals } from "../../../d1/schema/governance.ts";
import { among } from "../../../d1/store.ts";
import type { Context, Unconditional } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { after, DAY } from "../../base/time.ts";
import { voidApproval } from "../approvals/approval.ts";
import type { DocumentKind } from "../documents/documents.ts";

/** The kind of approval by which an admin accepts an allowance. */
export const OFFER = "autonomy";

export const RESTS_AFTER_DAYS = 5;

const PLAYBOOK = /^playbooks\/(.*)\.md$/;

/** These playbooks as they are now. A playbook names its model, so its hash covers that too. */
export async function playbooksNow(
  ctx: Context,
  names: string[],
): Promise<{ name: string; hash: string; savedAt: Date }[]> {
  const paths = names.map((name) => `playbooks/${name}.md`);
  const found = await ctx.store.all(documents, {
    where: and(eq(documents.current, true), among(documents.path, paths)),
  });
  return found.map(({ path, body, createdAt }) => ({
    name: path.replace(PLAYBOOK, "$1"),
    hash: hashOf(body),
    savedAt: createdAt,
  }));
}

/** What has been earned for a kind of approval. A restore changes playbooks without saving them, so they are compared here. */
export async function allowanceOf(ctx: Context, kind: string): Promise<Allowance | undefined> {
  const row = await ctx.store.one(allowances, eq(allowances.kind, kind));
  if (!row) return undefined;
  const names = Object.keys(row.playbooks);
  const same = (await playbooksNow(ctx, names)).filter(({ name, hash }) => row.playbooks[name] === hash);
  return same.length === names.length ? row : undefined;
}

export type Granted = Allowance & { grantedAt: Date };

/** The allowance that an admin has accepted for this kind, while it is in force. */
export async function grantedAllowance(ctx: Context, kind: string): Promise<Granted | undefined> {
  const row = await allowanceOf(ctx, kind);
  return row?.grantedAt ? { ...row, grantedAt: row.grantedAt } : undefined;
}

/** The one that is in force for the playbook which has proposed this, while it is open. */
export async function allowanceFor(ctx: Context, { kind, task, state }: Approval): Promise<Granted | undefined> {
  const allowance = state === "open" ? await grantedAllowance(ctx, kind) : undefined;
  return allowance && Object.hasOwn(allowance.playbooks, task ?? "") ? allowance : undefined;
}

export async function grantedAllowances(ctx: Context): Promise<Granted[]> {
  const where = isNotNull(allowances.grantedAt);
  const rows = await ctx.store.pick(allowances, { kind: allowances.kind }, { where, orderBy: allowances.kind });
  return (await Promise.all(rows.map(({ kind }) => grantedAllowance(ctx, kind)))).flatMap((one) => one ?? []);
}

/** While work that was left to a person lies for days, nobody checks one in five, so the allowance rests. */
export async function isResting(ctx: Context, { kind, playbooks, grantedAt }: Granted): Promise<boolean> {
  const neglected = and(
    among(approvals.state, ["open", "parked"]),
    eq(approvals.kind, kind),
    among(approvals.task, Object.keys(playbooks)),
    between(approvals.createdAt, grantedAt, after(ctx.now(), -RESTS_AFTER_DAYS * DAY)),
  );
  return (await ctx.store.count(approvals, neglected)) > 0;
}

/** Matches the allowances that rest on this playbook. */
export function restsOn(playbook: string): SQL {
  return sql`exists (select 1 from json_each(${allowances.playbooks}) where key = ${playbook})`;
}

/** Ends these allowances, or the offers of them. The count begins again. */
export function endAllowances(ctx: Context, where: SQL | undefined): Unconditional {
  return [
    voidApproval(ctx, { kind: OFFER }, ctx.store.select(allowances, allowances.kind, where)),
    ctx.store.delete(allowances, where),
  ];
}

export const playbookEndsAllowance: DocumentKind = {
  matches: PLAYBOOK,
  problems: () => [],
  changed: (ctx, { path }) => endAllowances(ctx, restsOn(path.replace(PLAYBOOK, "$1"))),
};
