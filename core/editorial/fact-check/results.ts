import { and, gte, lt, sql } from "drizzle-orm";
import { answers, type CheckedClaim, checks } from "../../../d1/schema/fact-check.ts";
import { among } from "../../../d1/store.ts";
import type { Context, Unconditional } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import type { CheckResult, Examiner } from "./check.ts";

/** A row of D1 holds 2 MB and a character takes up to 3 bytes, so a larger check goes on in rows "ID.1", "ID.2". */
const CHARACTERS_PER_ROW = 500_000;

/** The checker's answers, kept in D1. */
export function storedAnswers(ctx: Context): Pick<Examiner, "recall" | "keep"> {
  const set = { answer: sql`excluded.answer`, tries: sql`excluded.tries`, basis: sql`excluded.basis` };
  return {
    recall: (ids) => ctx.store.all(answers, { where: among(answers.id, ids) }),
    keep: (kept) => ctx.commit(ctx.store.insert(answers, kept, { key: [answers.id], set })),
  };
}

export async function checkOf(ctx: Context, checkId: string | null): Promise<CheckResult> {
  const where = and(gte(checks.id, checkId ?? ""), lt(checks.id, `${checkId ?? ""}/`));
  const rows = await ctx.store.all(checks, { where, orderBy: checks.seq });
  return { claims: rows.flatMap(({ claims }) => claims), omissions: rows.flatMap(({ omissions }) => omissions) };
}

export async function checkedClaims(ctx: Context, checkId: string | null): Promise<CheckedClaim[]> {
  return (await checkOf(ctx, checkId)).claims;
}

export function recordCheck(
  ctx: Context,
  result: CheckResult,
  checkId = newId("check"),
): { checkId: string; writes: Unconditional } {
  let written = 0;
  const parts = Map.groupBy(result.claims, (claim) => {
    written += JSON.stringify(claim).length;
    return Math.floor(written / CHARACTERS_PER_ROW);
  });
  const [claims = [], ...more] = parts.values();
  const rows = [
    { ...result, id: checkId, claims },
    ...more.map((claims, n) => ({ id: `${checkId}.${n + 1}`, claims })),
  ];
  return { checkId, writes: rows.map((row) => ctx.store.insert(checks, row)) };
}
