import type { Placeholder, Query, SQL } from "drizzle-orm";
import { dialect } from "./dialect.ts";

// D1 commits a batch even when an UPDATE matches nothing, so a broken condition has to raise an error. A trigger does that.

export const MAX_PARAMETERS = 100;

export function statementOf(query: SQL): Query {
  return dialect.sqlToQuery(query);
}

/** As few statements as D1's parameters allow, which fail at the first of the conditions that does not hold. */
export function checksOf(owner: string | Placeholder, conditions: SQL[]): Query[] {
  const checks: { cases: string[]; params: unknown[] }[] = [];
  for (const [position, condition] of conditions.entries()) {
    const { sql, params } = statementOf(condition);
    let check = checks.at(-1);
    if (!check || check.params.length + params.length > MAX_PARAMETERS) {
      check = { cases: [], params: [owner] };
      checks.push(check);
    }
    check.cases.push(`when not coalesce(${sql}, 0) then ${position}`);
    check.params.push(...params);
  }
  return checks.map(({ cases, params }) => ({
    sql: `insert into broken_preconditions (owner_id, position)
      select ?, position from (select case ${cases.join(" ")} end as position) where position is not null`,
    params,
  }));
}

/** The position of the condition that made a batch fail; undefined if it failed for another reason. */
export function brokenPosition(error: unknown): number | undefined {
  const position = /broken precondition (\d+)/.exec(String(error))?.[1];
  return position === undefined ? undefined : Number(position);
}
