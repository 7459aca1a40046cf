import { expect, test } from "vitest";
import { FORMAT_2, migratedFormat2 } from "../transfer/format-2.ts";

test("the second format's incidents, faults, failures and stuck rows become troubles, with nothing lost", async () => {
  const db = await migratedFormat2();
  const rows = (query: string) => db.prepare(query).all();
  const incidents = FORMAT_2.rows.approvals.filter(({ kind }) => kind === "escalation");

  expect(rows("select id, title, detail, cure from troubles where show_at is null order by seq")).toEqual(
    incidents.map(({ id, title, payload }) => {
      const { cause, cure } = JSON.parse(payload as string);
      return { id, title, detail: cause, cure };
    }),
  );
  expect(rows("select id from approvals where kind = 'escalation' and payload != json_quote(id)")).toEqual([]);
  const going =
    "select kind || ' ' || cause || ' ' || iif(show_at, 'untold', state) as what from troubles where current";
  expect(rows(`${going} order by seq`).map(({ what }) => what)).toEqual([
    "run GAVE_UP dismissed",
    "run GAVE_UP open",
    "stuck-interview NO_WORK open",
    "stuck-article BAD_ANSWER open",
    "run MODEL_UNAVAILABLE untold",
    "run MODEL_UNAVAILABLE untold",
  ]);
  const stuck = [...FORMAT_2.rows.interviews, ...FORMAT_2.rows.assignments].filter((row) => row.stuck);
  expect(rows("select subject as id from troubles where current and kind like 'stuck-%' order by seq")).toEqual(
    stuck.map(({ id }) => ({ id })),
  );
  expect(rows("select title, date(deadline / 1000, 'unixepoch') as day from approvals where deadline")).toEqual([
    { title: "A legal mail needs you by 2027-02-04", day: "2027-02-04" },
    { title: "A privacy mail needs you by 2027-03-02", day: "2027-03-02" },
  ]);
});

test.for([
  ["failing:planner", "run planner  1"],
  ["traffic", "run traffic  1"],
  ["outage:MODEL_UNAVAILABLE", "outage  MODEL_UNAVAILABLE 1"],
  ["outage:RELEASE_FAILED", "releases   1"],
  ["outage:mail", "provider mail  1"],
  ["outbox:mail:out_1", "undelivered mail:out_1  0"],
  ["dead-letter:the task job", "dead-letter the task job  1"],
  ["outreach-paused", "switch outreach  1"],
  ["month-cap:2027-01", "cap  MONTH_CAP 1"],
  ["cron", "cron   1"],
])("the incident %s gets the name by which today's code ends it", async ([subject, name]) => {
  const db = await migratedFormat2((old) =>
    old
      .prepare(
        `insert into approvals (owner_id, id, kind, subject, title, payload, hash, urgent, state, created_at)
         values ('main', 'ap_old', 'escalation', ?, 'It fails', '{}', '', 1, 'open', 0)`,
      )
      .run(subject),
  );
  const converted = db.prepare("select kind, subject, cause, lasting from troubles where id = 'ap_old' and current");
  expect(Object.values(converted.get() ?? {}).join(" ")).toBe(name);
});
