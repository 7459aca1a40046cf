import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { drawCover } from "../../core/editorial/images/cover.ts";
import { storedArticle } from "../../core/transfer/portable-article.ts";
import { assembleDraft } from "../../local/rehearsal/assemble-draft.ts";
import { jobOf } from "../../local/rehearsal/jobs.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { importing, paper, upload } from "../corpus/papers.ts";
import { nightdesk } from "../support/command.ts";
import { openTestDesk, type TestDesk } from "../support/desk.ts";
import { alertsOf, incidentsOf } from "../watch/support.ts";

let desk: TestDesk;
let stories = 0;
const SETTINGS = { articles: { perDay: 100, forbiddenPhrases: ["heal*"] }, images: { perDay: 100 } };

beforeAll(async () => {
  desk = await openTestDesk({ publisher: false, settings: SETTINGS });
  await desk.call("switch_off", { name: "content-engine" });
});
afterAll(() => desk.close());
afterEach(async () => {
  desk.outside.model.answerWith(rehearse);
  await configure(SETTINGS);
  expect(desk.logged).toEqual([]);
});

const configure = (sections: object) =>
  desk.edit("settings.yaml", (body) => stringify({ ...parse(body), desks: undefined, ...sections }));
const jobs = () => desk.outside.model.calls.map(({ request }) => jobOf<any>(request)).filter(Boolean);
const stageOf = async (id: string) => (await desk.call("assignment_show", { id })).stage;
const pageOf = async (id: string) => {
  const { articleId } = await desk.call("assignment_show", { id });
  return (await desk.sql("select content from pages where subject = ? and state = 'queued'", articleId))[0]?.content;
};
const frontOf = async (id: string) => storedArticle(await pageOf(id)).meta;
const fetchImage = (image: string, owner = "main") => fetch(`${desk.stack.url}/images/${owner}/${image}/640.webp`);

/** Has the rehearsal's answer to one job changed. */
function tamper(job: string, change: (answer: any) => object) {
  desk.outside.model.answerWith(async (request) => {
    const reply: any = await rehearse(request);
    return jobOf(request)?.job === job
      ? { content: [{ type: "text", text: JSON.stringify(change(JSON.parse(reply.content[0].text))) }] }
      : reply;
  });
}

/** Names a topic on a text that shares no words with any other, and lets it run. */
async function commission(more = {}) {
  const word = (n: number) =>
    Array.from({ length: 7 }, (_, at) =>
      String.fromCharCode(97 + (((stories + 3) ** 2 * (n + 2) * (at + 5) + at * at * stories) % 23)),
    ).join("");
  stories++;
  const text = [0, 1, 2]
    .map((n) => `The ${word(n)} of ${word(n + 3)} grew by ${41 + n} millimetres in ${word(n + 6)} ${word(n + 9)}.`)
    .join(" ");
  const { items } = await desk.call("source_add", { file: await upload(desk, `paper-${stories}.txt`, text) });
  const { id } = await desk.person("topic_add", {
    title: `On ${word(0)} ${word(3)}`,
    papers: [items[0].id],
    desk: "news",
    ...more,
  });
  await desk.drain();
  return id as string;
}

async function waiting(id: string) {
  const { articleId } = await desk.call("assignment_show", { id });
  const [approval] = await desk.list("approval_list", { subject: articleId ?? id });
  return desk.call("approval_show", { id: approval.id });
}

async function edit(as: "person" | "call", id: string, change: (text: string) => string, more = {}) {
  const { articleId } = await desk.call("assignment_show", { id });
  const { revision, view } = await desk.call("article_show", { id: articleId });
  await desk[as]("article_edit", { id: articleId, revision, text: change(view.editable), ...more });
  await desk.drain();
}

test("a wrong number gets two corrections, then a person, whose ruling is on record and outlives an edit", async () => {
  desk.outside.model.answerWith(async (request) => {
    const work = jobOf<any>(request);
    const reply: any = await rehearse(request);
    if (work?.job === "write") reply.content[0].text = reply.content[0].text.replaceAll("43 milli", "44 milli");
    if (work?.job === "correct") reply.content[0].text = JSON.stringify(work.draft);
    return reply;
  });
  const id = await commission();
  expect(jobs().filter(({ job }) => job === "correct")).toHaveLength(2);
  const { id: approval, kind, view } = await waiting(id);
  expect([kind, await pageOf(id)]).toEqual(["failed-claims", undefined]);
  expect(view.blocks[0].claims).toMatchObject([
    { passed: false, verdict: expect.stringContaining("44"), quotes: [{ quote: expect.stringContaining("43") }] },
  ]);

  await desk.decide(approval, "approve");
  expect((await frontOf(id)).evidence).toMatchObject([
    { quotes: [{}] },
    { quotes: [{}] },
    { overruled: { text: expect.stringContaining("44") }, quotes: [{ text: expect.stringContaining("43") }] },
  ]);
  await edit("person", id, (text) => text.replace("keyword: ", "keyword: more "));
  expect(await pageOf(id)).toContain("keyword: more");
  const shown = await desk.call("article_show", { id: (await desk.call("assignment_show", { id })).articleId });
  expect(JSON.stringify(shown.view)).toContain("Overruled by operator@nightdesk.example");
});

test("an edit is checked again, whoever makes it, and a correction is dated", async () => {
  const id = await commission();
  await desk.sql("update articles set published_at = 1 where published_at is null");
  const before = { page: await pageOf(id), jobs: jobs().length };
  await expect(edit("person", id, (text) => `${text}\nIt heals.`)).rejects.toThrow("FORBIDDEN_PHRASE");
  await edit("person", id, (text) => text.replace("43 milli", "34 milli"));
  expect([await stageOf(id), await pageOf(id)]).toEqual(["overrule-gate", before.page]);
  expect(
    new Set(
      jobs()
        .slice(before.jobs)
        .flatMap(({ claims }) => claims.map(({ claim }) => claim)),
    ).size,
  ).toBe(1);

  await edit("call", id, (text) => text.replace("34 milli", "some 43 milli"), {
    correction: "The growth is approximate.",
  });
  expect([await stageOf(id), await pageOf(id)]).toEqual(["live-gate", before.page]);
  await desk.decide((await waiting(id)).id, "approve");
  await edit("person", id, (text) => text.replace("some 43", "43"));
  expect((await frontOf(id)).corrections).toEqual([
    { date: expect.stringMatching(/^2027-02-02/), text: "The growth is approximate." },
    { date: expect.any(String) },
  ]);
});

test.each(["live", "queued"])(
  "a rejected edit leaves a %s article as it was, and no later edit carries it along",
  async (state) => {
    const id = await commission();
    const { articleId } = await desk.call("assignment_show", { id });
    await desk.sql("update pages set state = ? where subject = ?", state, articleId);
    await desk.sql("update articles set state = ?, published_at = 1 where id = ?", state, articleId);
    const before = await desk.call("article_show", { id: articleId });
    await edit("call", id, (text) => text.replace("keyword: ", "keyword: unwanted "));
    await desk.decide((await waiting(id)).id, "reject");
    expect(await desk.call("article_show", { id: articleId })).toMatchObject({
      state,
      title: before.title,
      view: { editable: before.view.editable },
    });

    await edit("person", id, (text) => text.replace("keyword: ", "keyword: wanted "));
    expect((await frontOf(id)).keyword).toMatch(/^wanted (?!unwanted)/);
  },
);

test("a polish that changes a number is refused, and the writer's text goes on", async () => {
  tamper("polish", ({ description, body }) => ({ description, body: body.replace("43", "34") }));
  expect(await pageOf(await commission())).not.toContain("34 milli");
  expect((await desk.list("run_list", { task: "polisher" }))[0].summary).toContain("NUMBER_CHANGED");
});

test("a stage that keeps failing, or whose run is lost, reaches a person, and goes on without paying again", async () => {
  desk.outside.model.faults.add({ fault: "overloaded", on: 'check-rest\\",', times: Infinity });
  const id = await commission();
  for (const minutes of [5, 30, 3]) await desk.advance({ minutes });
  const incidents = async () => (await desk.list("approval_list")).filter(({ title }) => title.includes("is stuck"));
  expect([await incidents(), await pageOf(id)]).toMatchObject([
    [{ title: expect.stringContaining("stuck at the stage check") }],
    undefined,
  ]);
  desk.outside.model.faults.clear();

  await desk.call("switch_off", { name: "fact-checker" });
  await desk.call("assignment_retry", { id });
  expect(await incidents()).toEqual([]);
  await desk.sql("delete from runs where subject = ? and state = 'queued'", id);
  await desk.call("switch_on", { name: "fact-checker" });
  await desk.drain();
  await desk.advance({ minutes: 5 });
  expect(await incidents()).toHaveLength(1);

  const before = jobs().length;
  await desk.call("assignment_retry", { id });
  await desk.drain();
  expect(
    jobs()
      .slice(before)
      .map(({ job }) => job),
  ).toEqual(["check-rest", "brief", "inspect"]);
  expect(await stageOf(id)).toBe("cleared");
});

test("a stage whose answers stay malformed alerts in time, and not again when its article is stuck", async () => {
  const earlier = alertsOf(desk).length;
  tamper("check-rest", () => ({}));
  const id = await commission();
  for (const minutes of [5, 5]) await desk.advance({ minutes });
  expect(alertsOf(desk).slice(earlier)).toEqual([expect.stringContaining("fact-checker gets answers")]);

  for (const minutes of [26, 3, 5]) await desk.advance({ minutes });
  expect(alertsOf(desk)).toHaveLength(earlier + 1);
  expect(await incidentsOf(desk)).toEqual([expect.stringContaining("is stuck at the stage check")]);
  await desk.person("assignment_drop", { id });
});

test("a new category needs approval, a note sends a draft back, and going live waits for its time", async () => {
  await expect(configure({ desks: { studies: { gates: { goLive: false } } } })).rejects.toThrow(
    "cannot be switched off",
  );
  await configure({ desks: { studies: { gates: { image: false } } } });
  const id = await commission({ desk: "studies", category: "garden", newCategoryName: "Garden" });
  await desk.decide((await waiting(id)).id, "approve");
  await desk.decide((await waiting(id)).id, "reject", { note: "Shorter, please." });
  expect(jobs().findLast(({ job }) => job === "correct").editorsNote).toBe("Shorter, please.");
  await desk.decide((await waiting(id)).id, "approve");

  await desk.person("article_schedule", { id, at: "2027-02-02T20:00" });
  await desk.decide((await waiting(id)).id, "approve");
  expect((await desk.call("assignment_show", { id })).goLiveAt).toBe("2027-02-02T19:00:00.000Z");
  await desk.call("article_schedule", { id, at: "2027-02-02T12:00" });
  expect(await stageOf(id)).toBe("live-gate");
  await desk.decide((await waiting(id)).id, "approve");
  await desk.advance({ minutes: (Date.parse("2027-02-02T10:30:00Z") - desk.stack.now().getTime()) / 60_000 });
  expect([await stageOf(id), await pageOf(id)]).toEqual(["scheduled", undefined]);
  await desk.advance({ hours: 1 });
  expect(await frontOf(id)).toMatchObject({ category: "garden", desk: "studies" });
});

test("an image is private until its article is cleared and after a takedown; the pro tier and a token's upload wait", async () => {
  await configure({ desks: { news: { gates: { image: true } } } });
  const inspections = jobs().filter(({ job }) => job === "inspect").length;
  const id = await commission();
  const imageId = async () => (await desk.sql("select image_id from assignments where id = ?", id))[0].image_id;
  const first = await imageId();
  const signed = await fetch((await waiting(id)).view.blocks[0].url);
  expect([signed.headers.get("content-type"), (await fetchImage(first)).status]).toEqual(["image/webp", 404]);

  const { requests } = desk.outside.editorial.gemini;
  await desk.call("image_regenerate", { id, tier: "pro", wish: "Warmer colours" });
  await desk.drain();
  expect(requests.at(-1)?.model).not.toContain("pro");
  await desk.decide((await desk.list("approval_list", { kind: "pro-image" }))[0].id, "approve");
  expect(requests.at(-1)).toMatchObject({
    model: "gemini-3-pro-image",
    prompt: expect.stringContaining("Warmer colours"),
  });
  expect(jobs().filter(({ job }) => job === "inspect")).toHaveLength(inspections);

  await configure({});
  await expect(
    desk.call("image_upload", { id, alt: "No picture", file: await upload(desk, "a.png", "text") }),
  ).rejects.toMatchObject({ code: "BAD_IMAGE" });
  await desk.call("image_upload", { id, alt: "Our own arcs", file: await upload(desk, "b.png", drawCover("own")) });
  await desk.decide((await waiting(id)).id, "approve");
  const { image, slug } = await frontOf(id);
  expect(image).toEqual({ id: await imageId(), alt: "Our own arcs", origin: "uploaded" });
  const statuses = async () =>
    (await Promise.all([fetchImage(image.id), fetchImage(first), fetchImage(image.id, "other")])).map(
      ({ status }) => status,
    );
  expect(await statuses()).toEqual([200, 404, 404]);
  await desk.call("article_takedown", { id: slug });
  expect(await statuses()).toEqual([404, 404, 404]);
  await desk.drain();
});

test("a rejected category is not added, and a rejected image is made again by the note", async () => {
  await configure({ desks: { news: { gates: { image: true } } } });
  const id = await commission({ category: "kitchen", newCategoryName: "Kitchen" });
  await desk.decide((await waiting(id)).id, "reject");
  const first = await waiting(id);
  await desk.decide(first.id, "reject", { note: "Cooler colours" });
  expect([first.kind, await pageOf(id)]).toEqual(["image", undefined]);
  expect(desk.outside.editorial.gemini.requests.at(-1)?.prompt).toContain("Cooler colours");

  await desk.decide((await waiting(id)).id, "approve");
  const { category, image } = await frontOf(id);
  expect(category).not.toBe("kitchen");
  expect(first.view.blocks[0].url).not.toContain(image.id);
  expect((await desk.call("document_show", { path: "settings.yaml" })).body).not.toContain("kitchen");
});

test("a quote with a forbidden phrase proves its claim, but stays off the site", async () => {
  const id = await commission();
  await configure({ articles: { perDay: 100, forbiddenPhrases: ["grew by 43"] } });
  await edit("person", id, (text) => text.replaceAll("grew by 43", "grew by some 43"));
  expect((await frontOf(id)).evidence.map(({ quotes }) => quotes.length)).toEqual([1, 1, 0]);
  expect((await desk.list("run_list", { task: "clearance" }))[0].summary).toContain("forbidden phrase: 1.");
});

test("code draws a cover when Gemini blocks, stays down or letters the image, and when the day's images are made", async () => {
  const { faults, requests } = desk.outside.editorial.gemini;
  const id = await commission();
  async function regenerate() {
    await desk.person("image_regenerate", { id });
    await desk.drain();
    await desk.advance({ minutes: 5 });
    const [{ origin, note }] = await desk.sql(
      "select origin, note from images where id = (select image_id from assignments where id = ?)",
      id,
    );
    return `${origin}: ${note}`;
  }
  for (const [fault, reason] of [
    ["prompt-blocked", "PROHIBITED_CONTENT"],
    ["image-blocked", "IMAGE_SAFETY"],
    ["no-image", "STOP"],
    ["forbidden", "HTTP 403"],
  ] as const) {
    faults.add({ fault });
    expect(await regenerate()).toContain(`cover: Gemini gave no image: ${reason}`);
  }
  expect(await desk.list("approval_list", { subject: "gemini" })).toHaveLength(1);
  faults.add({ fault: "lost-reply" });
  faults.add({ fault: "overloaded", times: 2 });
  expect(await regenerate()).toContain("cover: Gemini gave no image: HTTP 503");
  const charges = await desk.sql("select settled from charges where model like 'gemini%' order by seq desc limit 3");
  expect(charges.map(({ settled }) => settled > 0)).toEqual([false, false, true]);

  tamper("inspect", (answer) => ({ ...answer, lettering: true }));
  expect(await regenerate()).toMatch(/^cover: .*lettering/);
  const asked = requests.length;
  await configure({ images: { perDay: asked } });
  expect([await regenerate(), requests.length]).toEqual([`cover: Today's ${asked} images are made.`, asked]);

  const { image, slug } = await frontOf(id);
  await desk.decide((await waiting(id)).id, "reject");
  expect(await desk.call("article_show", { id: slug })).toMatchObject({ state: "queued", stage: "cleared" });
  await edit("person", id, (text) => text.replace("keyword: ", "keyword: still "));
  expect(await frontOf(id)).toMatchObject({ image, keyword: expect.stringContaining("still") });
});

test("eval scores the checker on a labelled file, and gives a rehearsal's score only under that name", async () => {
  await writeFile(
    join(desk.dir, "town.txt"),
    "The sample town planted 120 trees along the river. The work took the whole of the spring.",
  );
  const cases = [
    ["The sample town planted 120 trees along the river.", "supported"],
    ["The sample town planted 210 trees along the river.", "not_supported"],
    ["The river planted 120 trees along the sample town.", "not_supported"],
  ];
  await writeFile(
    join(desk.dir, "claims.jsonl"),
    cases.map(([claim, label]) => JSON.stringify({ claim, label, source_file: "town.txt" })).join("\n"),
  );
  const run = (...more: string[]) =>
    nightdesk(desk.dir, "--server", desk.stack.url, "--json", "eval", "claims.jsonl", ...more);
  expect(await run()).toMatchObject({ status: 1, lines: [{ code: "REHEARSAL" }] });
  expect((await run("--rehearsal")).lines).toMatchObject([
    { scored: expect.stringContaining("not a model"), precision: 1, recall: 0.5, cost: null },
  ]);
  expect(JSON.stringify(jobs().slice(-2))).not.toContain("not_supported");
});

test("a retraction brings the articles on the site to a person, and stops the one that was scheduled", async () => {
  const dois = ["10.5555/barley", "10.5555/oats"];
  for (const doi of dois) desk.outside.corpus.crossref.set(doi, {});
  const source = async (title: string, doi: string, text: string) =>
    (await importing(desk, "one.pdf", paper(title, doi, [text]))).sourceId;
  const retracted = await source(
    "Barley in sample fields",
    dois[0],
    "Barley grew taller in all of the sample fields that were watered.",
  );
  const other = await source(
    "Oats on sample slopes",
    dois[1],
    "Oats ripened earlier on the sample slopes that face the south.",
  );
  await desk.call("switch_off", { name: "planner" });
  const published = await commission({ papers: [retracted] });
  const { id: scheduled } = await desk.person("topic_add", {
    title: "Grain on slopes",
    papers: [other],
    desk: "news",
  });
  await desk.person("article_schedule", { id: scheduled, at: "2027-02-11T08:00" });
  await desk.drain();
  expect([await stageOf(published), await stageOf(scheduled)]).toEqual(["cleared", "scheduled"]);

  for (const doi of dois) desk.outside.corpus.crossref.update(doi, "retraction");
  for (const by of [{ days: 7, hours: 1 }, { days: 2 }, { minutes: 3 }]) await desk.advance(by);
  const incidents = (await desk.list("approval_list", { kind: "escalation" })).map(({ title }) => title);
  expect(incidents.filter((title) => title.includes("cites a retracted source"))).toHaveLength(1);
  expect(await desk.call("assignment_show", { id: scheduled })).toMatchObject({
    stage: "clearance",
    stuck: expect.stringContaining("RETRACTED"),
  });
  await expect(commission({ papers: [retracted] })).rejects.toMatchObject({ code: "RETRACTED" });
});

test("a token's topic waits at the gate, and its own draft is checked only after that", async () => {
  const text = "The sample choir sang in the old mill on every evening of the festival.";
  const { sourceId } = await importing(desk, "choir.pdf", paper("A sample choir", null, [text]));
  const { id, stage } = await desk.call("topic_add", { title: "Singing in mills", papers: [sourceId] });
  await desk.call("assignment_write", {
    id,
    ...assembleDraft({ id: sourceId, title: "Singing in mills", text }, "news"),
  });
  await desk.drain();
  expect([stage, await stageOf(id)]).toEqual(["topic-gate", "topic-gate"]);
  await desk.decide((await waiting(id)).id, "approve");
  expect(await stageOf(id)).toBe("check-gate");
  await desk.decide((await waiting(id)).id, "reject");
  expect([await stageOf(id), await pageOf(id)]).toEqual(["dropped", undefined]);
});

test("a restart in the middle of the fact check goes on after the last stored answer", async () => {
  const asked = Promise.withResolvers<void>();
  desk.outside.model.answerWith((request) => {
    if (jobOf(request)?.job !== "check-rest") return rehearse(request);
    asked.resolve();
    return new Promise(() => {});
  });
  const { sourceId } = await importing(
    desk,
    "kites.pdf",
    paper("Sample kites", null, ["The sample kites flew highest above the dunes in a steady wind."]),
  );
  const { id } = await desk.person("topic_add", { title: "Kites above dunes", papers: [sourceId], desk: "news" });
  await asked.promise;
  await desk.restart();
  await desk.advance({ minutes: 1 });
  expect([await stageOf(id), jobs().map(({ job }) => job)]).toEqual(["cleared", ["check-rest", "brief", "inspect"]]);
});
