import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { proposeRestore } from "../cli/transfer/backup.ts";
import { HOUR, MINUTE } from "../core/base/time.ts";
import { jobOf } from "../local/rehearsal/jobs.ts";
import { upload } from "./corpus/papers.ts";
import { LINEN, RAILS, studiesDesk } from "./editorial/support.ts";
import { openTestDesk, startDesk, type TestDesk, until } from "./support/desk.ts";

let desk: TestDesk;
let papers = 0;

beforeAll(async () => {
  desk = await openTestDesk({ publisher: false });
  await desk.call("switch_off", { name: "extraction-checker" });
});
afterAll(() => desk.close());
beforeEach(() => {
  const { calls, batches } = desk.outside.model;
  calls.length = batches.all.length = 0;
  batches.faults.clear();
  batches.takesMs = () => 30 * MINUTE;
});

async function addPaper(to: TestDesk, more = ""): Promise<string> {
  const text = `Sample trial ${++papers}\n\nWashed towels held ${papers} units after 2 weeks in the sample homes. ${more}`;
  return (await to.call("import_file", { file: await upload(to, "paper.txt", text), kind: "paper" })).sourceId;
}

/** Starts a new paper's extraction, and gives the paper and its run. */
async function extracting(more?: string) {
  const id = await addPaper(desk, more);
  await desk.call("extraction_start");
  await desk.drain();
  const [run] = await desk.sql("select id from runs where subject = ? and task = 'extractor'", id);
  return { id, run: run.id as string };
}

const stateOf = async (id: string) => (await desk.call("source_show", { id })).extraction;
const isRead = (id: string) => until(async () => (await stateOf(id)) === "read");
const shown = (id: string) => desk.call("run_show", { id });
const remote = () => desk.outside.model.batches.all;
const reserved = async (of = desk) => (await of.call("cost_show")).inBatches;

test("papers wait side by side with their cause named, cost half, and leave nothing behind", async () => {
  const ids = [await addPaper(desk), await addPaper(desk)];
  const [half, full] = [
    await desk.call("extraction_estimate"),
    await desk.call("extraction_estimate", { hurry: true }),
  ];
  expect(half.cost / full.cost).toBeCloseTo(0.5);
  await desk.call("extraction_start");
  await desk.drain();
  const waiting = await desk.list("run_list", { task: "extractor", state: "queued" });
  expect(waiting).toMatchObject(ids.map(() => ({ code: "IN_BATCH", summary: expect.stringContaining("batch") })));
  expect(await desk.list("outbox_list")).toMatchObject(ids.map(() => ({ kind: "message-batch", state: "done" })));
  expect(await reserved()).toBeGreaterThan(0.1);

  await desk.advance({ minutes: 20 });
  expect(await stateOf(ids[0])).toBe("queued");
  await desk.advance({ minutes: 20 });
  expect(await Promise.all(ids.map(stateOf))).toEqual(["read", "read"]);
  expect(remote()).toMatchObject([{ deleted: true }, { deleted: true }]);
  const { cost, steps, inputTokens, outputTokens } = await shown(waiting[0].id);
  expect(steps).toMatchObject([{ kind: "model", result: "end_turn", cost }]);
  expect(cost).toBeCloseTo((0.85 * (2 * inputTokens + 10 * outputTokens)) / 2e6, 5);
  expect(await reserved()).toBe(0);
  expect(await desk.sql("select id from batches")).toEqual([]);
});

test.for(["lost-reply", "error-after-acting"] as const)(
  "after %s the batch is found again, and a stranger's of the same size is left alone",
  async (fault) => {
    const { batches, fetch } = desk.outside.model;
    batches.faults.add({ fault, on: "POST" });
    const { id } = await extracting();
    const params = { model: "claude-haiku-5-5", max_tokens: 100, messages: [{ role: "user", content: "Hello" }] };
    await fetch(
      new Request("https://api.anthropic.com/v1/messages/batches", {
        method: "POST",
        headers: remote()[0].headers,
        body: JSON.stringify({ requests: [{ custom_id: "a-stranger", params }] }),
      }),
    );
    await desk.advance({ minutes: 20 });
    expect(await reserved()).toBeGreaterThan(0);
    await desk.advance({ minutes: 20 });

    expect(await stateOf(id)).toBe("read");
    expect(remote().map(({ deleted, cancelledAt }) => [deleted, cancelledAt])).toEqual([
      [true, undefined],
      [undefined, undefined],
    ]);
    expect((await desk.list("outbox_list"))[0]).toMatchObject({ kind: "message-batch", state: "done" });
  },
);

test("the hits of a standing search are screened in a batch", async () => {
  desk.outside.corpus.literature.add({ title: "Sample on mice", abstract: "Acupuncture for migraine in mice." });
  const { id } = await desk.call("search_add", {
    question: "Does acupuncture help with migraine?",
    criteria: "No mice.",
  });
  await desk.drain();
  const hits = async () => (await desk.list("search_hits", { id })).map(({ state }) => state);
  expect(JSON.stringify(remote().map(({ items }) => items))).toContain("Sample on mice");
  expect(await hits()).not.toContain("left-out");
  await desk.advance({ hours: 1 });
  expect(await hits()).toEqual(["left-out"]);
  await desk.call("trash_put", { kind: "search", id });
});

test("a batch that never arrived is sent anew once that is certain, and costs nothing", async () => {
  desk.outside.model.batches.faults.add({ fault: "lost-request" });
  const { id, run } = await extracting();
  await desk.advance({ minutes: 5 });
  expect(remote()).toEqual([]);
  await desk.advance({ minutes: 10 });
  expect(remote()).toHaveLength(1);
  expect(await shown(run)).toMatchObject({ cost: 0, code: "IN_BATCH" });
  await desk.advance({ minutes: 40 });
  expect(await stateOf(id)).toBe("read");
});

test("a model that the account lacks holds its paper for an hour, and pauses nothing", async () => {
  const incidents = async () => (await desk.list("approval_list")).filter(({ title }) => title.includes("refuses"));
  desk.outside.model.faults.add({ fault: "no-such-model", on: "<paper>" });
  const { id, run } = await extracting();
  await desk.advance({ minutes: 40 });
  expect([await shown(run), remote().length]).toMatchObject([{ state: "queued", code: "NO_MODEL" }, 1]);
  expect(await incidents()).toMatchObject([{ title: expect.stringMatching(/^Anthropic refuses claude-/) }]);
  for (const minutes of [61, 40]) await desk.advance({ minutes });
  expect([await stateOf(id), await incidents()]).toEqual(["read", []]);
});

test("what expires or errs is asked again for nothing, cut results are fetched again, and lost ones count as spent", async () => {
  const { batches, faults } = desk.outside.model;
  batches.faults.add({ fault: "stall" });
  const { id, run } = await extracting();
  const worstCase = await reserved();
  faults.add({ fault: "overloaded", on: "<paper>" });
  for (const by of [{ hours: 25 }, { minutes: 40 }]) await desk.advance(by);
  remote()[2].deleted = true;
  await desk.advance({ minutes: 40 });
  batches.faults.add({ fault: "cut-results" });
  await desk.advance({ minutes: 40 });
  expect(await stateOf(id)).toBe("queued");
  await desk.advance({ minutes: 5 });

  expect(await stateOf(id)).toBe("read");
  expect((await shown(run)).steps).toMatchObject([
    { result: "NOT_ANSWERED", cost: 0 },
    { result: "HTTP_529", cost: 0 },
    { result: "REPLY_LOST", cost: worstCase },
    { result: "end_turn" },
  ]);
});

test("a person is told when batches cannot be followed, until they can again", async () => {
  const { id } = await extracting();
  const told = async () => (await desk.list("approval_list")).some(({ title }) => title.includes("Batches cannot"));
  desk.outside.model.batches.faults.add({ fault: "server-error", times: Number.POSITIVE_INFINITY });
  await desk.advance({ minutes: 10 });
  expect(await told()).toBe(false);
  await desk.advance({ minutes: 70 });
  expect(await told()).toBe(true);
  desk.outside.model.batches.faults.clear();
  await desk.advance({ minutes: 10 });
  expect([await stateOf(id), await told()]).toEqual(["read", false]);
});

test("hurrying asks directly and reserves anew, while the cancelled batch stays reserved until it has ended", async () => {
  const { id, run } = await extracting();
  await desk.call("run_hurry", { id: run });
  await isRead(id);
  expect(desk.outside.model.calls.map(({ batched }) => batched)).toEqual([true, undefined]);
  expect(remote()[0].cancelledAt).toBeDefined();
  expect(await reserved()).toBeGreaterThan(0);
  await expect(desk.call("run_hurry", { id: run })).rejects.toMatchObject({ code: "NOT_WAITING" });
  await desk.advance({ minutes: 2 });
  expect([await reserved(), remote()[0].deleted]).toEqual([0, true]);
});

test("hurrying what has just been answered pays for nothing twice", async () => {
  const { id } = await extracting();
  remote()[0].readyAt = 0;
  await desk.call("extraction_start", { hurry: true });
  await isRead(id);
  expect(desk.outside.model.calls).toHaveLength(1);
});

test("the kill switch cancels an open batch, and its work goes on afterwards", async () => {
  const { id } = await extracting();
  expect((await desk.call("switch_off")).message).toContain("being cancelled: 1");
  await until(() => remote()[0].cancelledAt);
  await desk.advance({ minutes: 40 });
  expect(remote()).toMatchObject([{ deleted: true }]);
  expect(await reserved()).toBe(0);
  await desk.call("switch_on");
  await desk.drain();
  await desk.advance({ minutes: 40 });
  expect(await stateOf(id)).toBe("read");
});

test("an erasure calls back a batch that names the person, keeps none of it, and says so until Anthropic has deleted it", async () => {
  const email = "ada@sample.example";
  const { id, run } = await extracting(`Write to ${email} for the data.`);
  const waits = (report: any) => report.remains.some(({ what }: any) => what.includes("at Anthropic"));
  const report = await desk.person("contact_erase", { email });
  expect(waits(report)).toBe(true);
  await isRead(id);
  await desk.advance({ minutes: 2 });
  await desk.advance({ minutes: 2 });

  expect(remote()).toMatchObject([{ deleted: true }]);
  expect(desk.outside.model.calls.map(({ request }) => JSON.stringify(request).includes(email))).toEqual([true, false]);
  expect(JSON.stringify(await desk.call("run_show", { id: run, transcript: true }))).not.toContain(email);
  expect(waits(await desk.person("erasure_show", { id: report.id }))).toBe(false);
});

test("a batch outlives a restore: it is still paid for and deleted, and its answer is used", async () => {
  const { id } = await extracting();
  const backup = await desk.call("backup_create");
  await desk.drain();
  await extracting();
  for (const batch of remote()) batch.readyAt = 0;
  const { batches } = desk.outside.model;
  batches.faults.add({ fault: "server-error", times: Number.POSITIVE_INFINITY });
  const [before, { total }] = [await reserved(), await desk.call("cost_show")];
  await proposeRestore(desk.client(false), backup.id);
  await desk.decide((await desk.list("approval_list", { kind: "restore" }))[0].id, "approve");
  expect(await desk.sql("select state from restores")).toEqual([{ state: "done" }]);
  expect(await reserved()).toBe(before);

  batches.faults.clear();
  await desk.call("switch_on");
  await desk.drain();
  await desk.advance({ minutes: 10 });
  expect(await stateOf(id)).toBe("read");
  expect(remote()).toMatchObject([{ deleted: true }, { deleted: true }]);
  expect(await desk.call("cost_show")).toMatchObject({ inBatches: 0, total: expect.toSatisfy((now) => now > total) });
});

test("open batches take at most half of a cap, and stay reserved into the next day and month", async () => {
  const at = new Date("2027-01-31T22:30:00Z");
  const own = await startDesk({
    publisher: false,
    at,
    settings: { money: { daySoft: 0.4, dayHard: 0.4, month: 0.4 } },
  });
  own.outside.model.batches.takesMs = () => 5 * HOUR;
  for (let n = 0; n < 4; n++) await addPaper(own);
  await own.call("extraction_start");
  await own.drain();
  const codes = async () => (await own.list("run_list", { task: "extractor" })).map(({ code }) => code);
  expect(await codes()).toEqual(["BATCH_ROOM", "IN_BATCH", "IN_BATCH"]);
  expect(await reserved(own)).toBeLessThanOrEqual(0.2);
  expect(await own.run("check-models"), "there is room for what cannot wait").toMatchObject({ state: "done" });
  expect(await own.list("approval_list"), "waiting for room is no trouble").toEqual([]);

  await own.advance({ hours: 2 });
  expect(await codes()).toEqual(["BATCH_ROOM", "IN_BATCH", "IN_BATCH"]);
  await own.sql(
    "insert or replace into tallies (owner_id, period, name, used) values ('main', '2027-02', 'cost', 260000)",
  );
  expect(await own.run("check-models"), "only the batches fill February").toMatchObject({ code: "MONTH_CAP" });
});

test("a planned article's roles wait in batches, keep their answers when the site changes, and can be hurried or dropped", async () => {
  const { desk: own, source, scripts } = await studiesDesk({ language: "en" });
  const { batches, calls } = own.outside.model;
  const [rails, linen] = [await source(RAILS), await source(LINEN)];
  const body = `${RAILS.sentence} [@${rails}].\n\n${LINEN.sentence} [@${linen}].`;
  const description = "What the sample reports have found about cloths, and how far it holds.";
  scripts.write = ({ category }, { topic }) => {
    const slug = topic.toLowerCase().replaceAll(" ", "-");
    return { title: topic, description, slug, keyword: topic, category, body };
  };
  const plan = async (title: string) => {
    const { id } = await own.person("topic_add", { title, papers: [rails, linen], planned: true });
    await own.drain();
    return id;
  };
  const show = (id: string) => own.call("assignment_show", { id });
  const asked = () => calls.flatMap(({ request, batched }) => (jobOf(request) ? [[jobOf(request)?.job, batched]] : []));
  batches.takesMs = () => 30 * MINUTE;

  const id = await plan("Drying cloths");
  expect(await show(id)).toMatchObject({ stage: "write", planned: true, waits: expect.stringContaining("batch") });
  await own.edit("settings.yaml", (text) =>
    stringify({ ...parse(text), articles: { forbiddenPhrases: ["miracle cure"] } }),
  );
  for (const stage of ["polish", "check", "check"]) {
    await own.advance({ minutes: 40 });
    expect(await show(id)).toMatchObject({ stage });
  }
  expect(batches.all.map(({ items }) => items.length)).toEqual([1, 1, 2, 1]);
  calls.length = 0;
  await own.call("assignment_hurry", { id });
  await until(async () => (await show(id)).stage === "live-gate");
  expect(asked().filter(([, batched]) => batched)).toEqual([]);
  await expect(own.call("assignment_hurry", { id })).rejects.toMatchObject({ code: "NOT_PLANNED" });

  await own.call("assignment_drop", { id: await plan("Lasting linen") });
  for (let n = 0; n < 2; n++) await own.advance({ minutes: 1 });
  expect(batches.all.at(-1)?.cancelledAt).toBeDefined();
});
