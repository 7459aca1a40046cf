import { eq, sql } from "drizzle-orm";
import { answers, type CheckedClaim, checks, type Omission } from "../../../d1/schema/editorial.ts";
import { among } from "../../../d1/store.ts";
import type { Context, Write } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import type { Examiner } from "./check.ts";

/** What one fact check found. */
export interface CheckResult {
  claims: CheckedClaim[];
  omissions: Omission[];
}

/** The checker's answers, kept in D1. */
export function storedAnswers(ctx: Context): Pick<Examiner, "recall" | "keep"> {
  const set = { answer: sql`excluded.answer`, tries: sql`excluded.tries`, basis: sql`excluded.basis` };
  return {
    recall: (ids) => ctx.store.all(answers, { where: among(answers.id, ids) }),
    keep: (kept) => ctx.commit(ctx.store.insert(answers, kept, { key: [answers.id], set })),
  };
}

export async function checkOf(ctx: Context, checkId: string | null): Promise<CheckResult> {
  const { claims = [], omissions = [] } = (await ctx.store.one(checks, eq(checks.id, checkId ?? ""))) ?? {};
  return { claims, omissions };
}

export async function checkedClaims(ctx: Context, checkId: string | null): Promise<CheckedClaim[]> {
  return (await checkOf(ctx, checkId)).claims;
}

export function recordCheck(
  ctx: Context,
  result: CheckResult,
  checkId = newId("check"),
): { checkId: string; writes: Write } {
  return { checkId, writes: ctx.store.insert(checks, { id: checkId, ...result }) };
}
