import { expect, test } from "vitest";
import { backupsIn, proposeRestore, uploadBackup } from "../../cli/transfer/backup.ts";
import { matcherOfAll } from "../../core/corpus/search/terms.ts";
import { answerTo } from "../../local/stand-ins/mail/post.ts";
import { confirm, HOME, linkOf, openPage, SITE } from "../interviews/support.ts";
import type { MailDesk } from "../support/mail.ts";
import { FORMAT_2, format2Backup, migratedFormat2, startSuccessor, startUpgraded } from "./format-2.ts";

const { articles, interviews, rows } = FORMAT_2;
const GATES = ["topic", "category", "failed-claims", "fact-check", "image", "article", "proposal", "held-effect"];
const PIPELINES = [
  "researcher",
  "writer",
  "polisher",
  "fact-checker",
  "illustrator",
  "clearance",
  "feature-pipeline",
  "interview-researcher",
  "inbound-handler",
  "proposals-processor",
];
const addressOf = (stage: string) => `${stage}@bakery.example`;
const own = (table: string) => rows[table].filter((row) => row.owner_id === "main");

async function stagesOf(desk: MailDesk, operation: string, ids: Record<string, string>) {
  const stageOf = async ([name, id]: string[]) => [name, (await desk.call(operation, { id })).stage];
  return Object.fromEntries(await Promise.all(Object.entries(ids).map(stageOf)));
}

const eachAt = (ids: Record<string, string>, stageOf: (name: string) => string) =>
  Object.fromEntries(Object.keys(ids).map((name) => [name, stageOf(name)]));

/** All is where it was left, and can be looked at. */
async function expectWhole(desk: MailDesk) {
  expect(await stagesOf(desk, "assignment_show", articles)).toEqual(
    eachAt(articles, (name) => ({ overruled: "cleared", stuck: "check" })[name] ?? name),
  );
  expect(await stagesOf(desk, "interview_show", interviews)).toEqual(
    eachAt(interviews, (name) => (name === "stuck" ? "research" : name)),
  );
  for (const { id, title } of own("articles")) expect(await desk.call("article_show", { id })).toMatchObject({ title });
  const { articleId } = await desk.call("assignment_show", { id: articles.overruled });
  expect(JSON.stringify(await desk.call("article_show", { id: articleId }))).toContain("operator@nightdesk.example");
  for (const { id, title } of own("approvals").filter(({ kind, state }) => state === "open" && kind !== "escalation"))
    expect(await desk.call("approval_show", { id })).toMatchObject({ title, state: "open" });
  for (const { id, text } of own("inbound_mails"))
    expect(JSON.stringify(await desk.call("mail_show", { id }))).toContain(text);
  const { id: failed } = own("runs").find(({ task }) => task === "sample-a");
  expect(JSON.stringify(await desk.call("run_show", { id: failed, transcript: true }))).toContain(
    "Do as you are told.",
  );
  const worklist = JSON.stringify(await desk.call("worklist_list"));
  for (const id of [articles.stuck, interviews.stuck]) expect(worklist).toContain(id);
}

/** Each of its sources is indexed as it would be if it came in today, so an interview's own is not. */
async function expectSearchable(desk: MailDesk) {
  const ids = JSON.stringify(own("sources").map(({ id }) => id));
  const stored = "select seq from sources where owner_id = 'main' and id in (select value from json_each(?))";
  const index = () => desk.sql(`select rowid, * from source_index where rowid in (${stored}) order by rowid`, ids);
  const upgraded = await index();
  await desk.run("search-index");
  expect(upgraded).toEqual(await index());
  const ofInterviews = own("interviews").filter(({ article_id }) => article_id);
  expect(upgraded).toHaveLength(own("sources").length - ofInterviews.length);
}

async function approveAll(desk: MailDesk) {
  for (;;) {
    const open = (await desk.list("approval_list", { limit: 200 })).filter(({ kind }) => GATES.includes(kind));
    if (open.length === 0) return;
    for (const { id } of open) {
      const { hash } = await desk.call("approval_show", { id });
      await desk.person("approval_decide", { id, hash, decision: "approve" });
    }
    await desk.drain();
  }
}

/** The operator turns the switches on and agrees to everything, and the interviewees answer mail from before. */
async function finishWork(desk: MailDesk) {
  desk.outside.web.set(SITE, HOME);
  for (const name of PIPELINES) await desk.call("switch_on", { name });
  await desk.call("assignment_retry", { id: articles.stuck });
  await desk.drain();
  await desk.advance({ hours: 1 });
  const questions = FORMAT_2.mailbox.findLast(({ to }) => to === addressOf("asked"));
  await desk.outside.mail.post.send(answerTo(questions, "1. Spelt needs a gentle hand, and we knead it slowly."));
  await desk.drain();
  await approveAll(desk);
  await desk.advance({ hours: 4 });

  expect(await stagesOf(desk, "assignment_show", articles)).toEqual(
    eachAt(articles, (name) => (name === "dropped" ? name : "cleared")),
  );
  expect(await stagesOf(desk, "interview_show", interviews)).toMatchObject({
    accepted: "asked",
    research: "asked",
    questions: "asked",
    asked: "review",
    writing: "review",
    review: "review",
    confirmed: "publishing",
  });
  expect((await desk.list("proposal_list")).map(({ state }) => state)).toEqual(["done", "done", "refused", "accepted"]);
  expect(await desk.sql("select id from inbound_mails where state in ('stored', 'waiting')")).toEqual([]);
  expect(await desk.sql("select id from chat_jobs where state = 'started' and due_at is not null")).toEqual([]);
  expect(desk.mailbox.all.map(({ to }) => to).sort()).toEqual(
    [
      ...["accepted", "accepted", "research", "questions", "asked", "writing"].map(addressOf),
      ...["hand", "retry", "waiting"].map((name) => `${name}@reader.example`),
    ].sort(),
  );
}

test("an erasure finds an address in an index that has not been rebuilt yet", async () => {
  const db = await migratedFormat2((old) =>
    old.exec("insert into source_index (rowid, owner_id, body) values (9000, 'main', 'zo mull baker exampl')"),
  );
  const holding = (address: string) =>
    db.prepare("select rowid from source_index where source_index match ?").all(matcherOfAll(address));
  expect(holding("zoe.mueller@bakeries.example")).toEqual([{ rowid: 9000 }]);
  expect(holding("ada.mueller@bakeries.example")).toEqual([]);
});

test("a database of the second format opens whole, its work finishes, and every address keeps answering", async () => {
  const desk = await startUpgraded();
  await expectWhole(desk);
  await finishWork(desk);
  await expectSearchable(desk);

  desk.mailbox.all.unshift(...FORMAT_2.mailbox);
  // Their old link had ceased to confirm, so it brings a fresh one.
  await (await openPage(desk, linkOf(desk, addressOf("review")))).send({ choice: "confirm" });
  await confirm(desk, addressOf("review"));
  await approveAll(desk);
  await desk.call("switch_on", { name: "publisher" });
  await desk.drain();
  for (const minutes of [6, 6]) await desk.advance({ minutes });
  expect((await desk.list("release_list"))[0]).toMatchObject({ state: "live", reason: null });
  expect(await stagesOf(desk, "interview_show", interviews)).toMatchObject(
    Object.fromEntries(["review", "confirmed", "publishing", "listing"].map((name) => [name, "live"])),
  );
  expect(await desk.sql("select slug, state from articles where state != 'live'")).toEqual([]);
  for (const { path } of own("pages").filter(({ state }) => state !== "retired"))
    expect([path, (await desk.visit(String(path))).status]).toEqual([path, expect.toBeOneOf([200, 301])]);
  const { path: removed } = own("listings").find(({ state }) => state === "removed");
  expect(await (await desk.visit(String(removed))).text()).not.toContain("Sample Closed Shop");
  expect(desk.logged).toEqual([]);
});

test("a backup of the second format gives the rows that migrating its database gives, and its work finishes", async () => {
  const desk = await startSuccessor();
  const [{ folder }] = await backupsIn(await format2Backup());
  await proposeRestore(desk.client(false), await uploadBackup(desk.client(false), folder));

  const migrated = await migratedFormat2();
  const staged = Map.groupBy(await desk.sql("select table_name, data from staged_rows"), (row) => row.table_name);
  // Taking the backup added to these, and to the database's copy of them only.
  const grown = ["audit", "runs", "tallies", "backups", "totals", "owners"];
  const tables = migrated.prepare("select name from sqlite_master where type = 'table' and sql like '%seq%owner_id%'");
  const comparable = (all: object[]) =>
    all.map((row) => JSON.stringify({ ...row, seq: 0, owner_id: undefined })).sort();
  const names = tables.all().map(({ name }) => name as string);
  for (const name of names.filter((one) => !grown.includes(one)))
    expect([name, comparable((staged.get(name) ?? []).map(({ data }) => JSON.parse(data)))]).toEqual([
      name,
      comparable(migrated.prepare(`select * from "${name}" where owner_id = 'main'`).all()),
    ]);

  const [{ id }] = await desk.list("approval_list", { kind: "restore" });
  expect(JSON.stringify(await desk.call("approval_show", { id }))).toContain("This deployment made it");
  await desk.decide(id, "approve");
  await expectWhole(desk);
  await desk.call("switch_on");
  await finishWork(desk);
  await expectSearchable(desk);
  expect(desk.logged).toEqual([]);
});
