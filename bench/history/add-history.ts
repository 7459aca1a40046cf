import { DAY } from "../../core/base/time.ts";
import { FIRST_OWNER } from "../../local/stack.ts";
import type { BenchDesk } from "../support/desk.ts";
import { KINDS, type Kind } from "./kinds.ts";

/** History lies below the rows that the desk has written itself, and the kinds of one table take turns in it. */
const SEQ = "(at - ?2) * 100 - ?5";

async function addKind({ sql, stack }: BenchDesk, kind: Kind, days: number): Promise<void> {
  const { table, perDay, keptDays = days } = kind;
  const required = await sql<{ name: string; type: string }>(
    `select name, type from pragma_table_info('${table}') where "notnull" and dflt_value is null`,
  );
  const fillers = required.map(({ name, type }) => [name, /text/i.test(type) ? "'sample_' || i" : "at"]);
  const values = { ...Object.fromEntries(fillers), ...kind.values, owner_id: "?1", seq: SEQ };
  await sql(
    `with recursive n(i) as (select 0 union all select i + 1 from n where i + 1 < ?3)
    insert or ignore into ${table} ("${Object.keys(values).join('", "')}")
    select ${Object.values(values).join(", ")} from (select i, cast(?2 - (i + 0.5) * ?4 as integer) as at from n order by i desc)`,
    FIRST_OWNER,
    Math.floor(stack.now().getTime() / DAY) * DAY,
    perDay * Math.min(days, keptDays),
    DAY / perDay,
    KINDS.indexOf(kind),
  );
}

/** Gives a desk so many days of finished work before today. The newest days are the same whatever their number. */
export async function addHistory(desk: BenchDesk, days: number): Promise<void> {
  for (const kind of KINDS) await addKind(desk, kind, days);
}
