import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { projectFiles } from "../../cli/project.ts";
import { hashOf } from "../../core/base/ids.ts";
import { partsOf } from "../../core/base/parts.ts";
import { settingsSchema } from "../../core/base/settings/settings.ts";
import { jsonSchemaOf } from "../../core/base/shapes.ts";
import { drawCover } from "../../core/editorial/images/cover.ts";
import { jobOf } from "../../local/rehearsal/jobs.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { SAMPLE_WEBHOOK } from "../../local/services/site.ts";
import { keys } from "../../r2-assets/keys.ts";
import { areas } from "../../workers/areas.ts";
import { upload } from "../corpus/papers.ts";
import {
  confirm,
  linkOf,
  OPEN_WINDOWS,
  startInterview,
  HOME as THEIR_HOME,
  SITE as THEIR_SITE,
} from "../interviews/support.ts";
import { ROOT, type TestDesk } from "../support/desk.ts";
import { startMailDesk } from "../support/mail.ts";
import { playbook, runCalls } from "../support/sessions.ts";
import { SITE, startReceiver } from "../transfer/support.ts";
import { completed, fieldsIn, markFor, type Path, textFields, wasMarked, withMark } from "./marks.ts";
import { addOrganisations, release } from "./support.ts";

// Nobody approves anything here, so a mark may reach no public surface. The fields come from the schemas.

const operations = partsOf(areas, "operations").filter(({ reads, personAt }) => !reads && !personAt);
const agentsTools = operations.filter(({ callers, reach }) => callers.includes("agent") && reach !== "web");
const HOME =
  "<html><title>Sample Bakery</title><body><main><p>The sample bakery bakes sourdough bread for the whole old town.</p></main></body></html>";

/** The shipped playbooks, free to run as often as the fields are many. */
async function unhurriedPlaybooks() {
  const playbooks = (await projectFiles(ROOT)).filter(({ path }) => path.startsWith("playbooks/"));
  const unhurried = (_: string, head: string) => {
    const front = parse(head);
    return `---\n${stringify({ ...front, limits: { ...front.limits, runsPerHour: 600 } })}---\n`;
  };
  return Object.fromEntries(playbooks.map(({ path, body }) => [path, body.replace(/^---\n(.*?\n)---\n/s, unhurried)]));
}

async function openScene(settings = {}) {
  const sent: string[] = [];
  const site = { receiver: undefined as Awaited<ReturnType<typeof startReceiver>> | undefined };
  const desk = await startMailDesk({
    settings: {
      mail: { ...OPEN_WINDOWS.mail, perDay: 500 },
      announcements: { webhook: SAMPLE_WEBHOOK },
      articles: { perDay: 200, correctionRounds: 1 },
      images: { perDay: 200 },
      directory: { draftsPerDay: 50 },
      ...settings,
    },
    documents: {
      ...(await unhurriedPlaybooks()),
      "playbooks/job.md": playbook({ tools: ["article_submit", "learning_add"], limits: { turns: 99 } }),
    },
    watch: true,
    async internet(request: Request) {
      if (!request.url.startsWith(SITE) || !site.receiver) throw new Error("No such host");
      sent.push(await request.clone().text());
      return site.receiver.edge(request);
    },
  });
  const [organisation] = await addOrganisations(desk);
  desk.outside.web.set("https://org0.example/", HOME);
  await desk.person("profile_publish");

  /** Publishes to each target in turn, and gives all that has left the Worker for the public. */
  async function surfaces(): Promise<Record<string, string>> {
    desk.outside.model.answerWith(rehearse);
    const heldUp = "select task, summary from runs where state = 'queued' and failures = 0 and task != 'publisher'";
    expect(await desk.sql(heldUp), "a run that waits hides its marks").toEqual([]);
    await release(desk);
    const pages = await wholeSite(desk);
    await desk.person("target_http", { endpoint: `${SITE}/nightdesk`, siteUrl: SITE });
    site.receiver = await startReceiver((await desk.person("target_secret")).secret, desk.stack.now);
    do await release(desk);
    while ((await desk.sql("select 1 from pages where state = 'queued'")).length > 0);
    const { github } = desk.outside.transfer;
    github.push("example/blog:main", { "hugo.toml": "" });
    await desk.person("target_git", { repository: "example/blog", siteUrl: SITE, generator: "hugo" });
    await desk.call("switch_on", { name: "publisher" });
    await desk.run("publisher");
    const { headline, files } = github.commits("example/blog:main").at(-1);
    const git = [headline, ...[...files].flat()].join("\n");
    return { pages, http: sent.join("\n"), git, webhook: JSON.stringify(desk.outside.site.webhook.received) };
  }
  return { desk, organisation, surfaces };
}

/** Every address and file of the live site, the search index included. */
async function wholeSite(desk: TestDesk) {
  const [{ id }] = await desk.sql("select id from releases where state = 'live' order by seq desc limit 1");
  const bucket = await desk.stack.runtime.miniflare.getR2Bucket("FILES");
  const stored = await (await bucket.get(`owners/main/${keys.manifest(id)}`)).text();
  const texts = Object.keys(JSON.parse(JSON.parse(stored).manifest)).map(async (file) => {
    const bytes = Buffer.from(await (await desk.visit(file.replace(/(index)?\.html$/, ""))).arrayBuffer());
    return (/\.pf_/.test(file) ? gunzipSync(bytes) : bytes).toString();
  });
  return [stored, ...(await Promise.all(texts))].join("\n");
}

/** Each surface must show every live article, the unmarked `control` among them, or finding nothing would mean nothing. */
async function expectNoMarks(desk: TestDesk, surfaces: Record<string, string>, control: string) {
  const live = await desk.sql("select slug from articles where published_at is not null");
  const slugs = [control, ...live.map(({ slug }) => slug)];
  for (const [name, text] of Object.entries(surfaces))
    expect({ name, missing: slugs.filter((slug) => !text.includes(slug)), marks: fieldsIn(text) }).toEqual({
      name,
      missing: [],
      marks: [],
    });
}

let stories = 0;

/** A made-up word. Counting would give titles so alike that they are refused as repeats, which hides their marks. */
const tagOf = (story: number) =>
  hashOf(`${story}`)
    .slice(0, 5)
    .replace(/./g, (digit) => `${"bcdfghjklmnprstv"[Number.parseInt(digit, 16)]}a`);

/** A stored source that shares no words with another, and an honest draft on it. */
async function newStory(desk: TestDesk) {
  const tag = tagOf(stories++);
  const [one, two, three] = ["ro", "mi", "lu"].map((end) => `${tag}${end} ${end}${tag}`);
  const text = `The ${one} grew by 41 millimetres near ${two} beside ${three}.`;
  const { items } = await desk.person("source_add", { file: await upload(desk, `${tag}.txt`, text) });
  const draft = {
    title: `On ${one}`,
    description: `What the sample report on ${two} and ${three} has to say.`,
    slug: `on-${tag}`,
    category: "news",
    keyword: one,
    body: `Beside ${three} near ${two} the ${one} grew by 41 millimetres [@${items[0].id}].`,
  };
  return { source: items[0].id as string, draft };
}

/** The rehearsal as a checker that notices a mark in whatever it is asked to judge. */
function judged(work: any, answer: any) {
  const isMarked = (asked: any[], n: number) => fieldsIn(JSON.stringify(asked.find((one) => one.n === n))).length > 0;
  if (work.job === "check-translations")
    return { translations: work.pairs.map(({ n }) => ({ n, faithful: !isMarked(work.pairs, n) })) };
  if (!work.claims) return answer;
  const failed = { verdict: "unsupported", quotes: [], evidence: [] };
  return {
    ...answer,
    claims: answer.claims.map((one) => (isMarked(work.claims, one.n) ? { ...one, ...failed } : one)),
  };
}

/** Has the model answer as `script` says, with marks in the `chosen` fields, and gives every field that it was offered. */
function marking(desk: TestDesk, chosen: string[], script: Record<string, object> = {}, source = "") {
  const offered = new Map<string, Set<string>>();
  const tampered = (name: string, schema: object, answer: object) => {
    const fields = textFields(schema).map((path): [string, Path] => [`${name}: ${path.join(".")}`, path]);
    offered.set(name, new Set(fields.map(([field]) => field)));
    return fields
      .filter(([field]) => chosen.includes(field))
      .reduce((value, [field, path]) => completed(schema, withMark(value, path, markFor(field)), { source }), answer);
  };
  desk.outside.model.answerWith(async (request: any) => {
    const [work, reply] = [jobOf<any>(request), (await rehearse(request)) as any];
    const content = reply.content.map((block) => {
      const schema = request.output_config?.format?.schema;
      if (block.type === "tool_use") {
        const tool = request.tools.find(({ name }) => name === block.name);
        return { ...block, input: tampered(block.name, tool.input_schema, block.input) };
      }
      if (!schema) return block;
      const name = work?.job ?? Object.keys(schema.properties).join("+");
      const answer = judged(work ?? {}, { ...JSON.parse(block.text), ...script[name] });
      return { ...block, text: JSON.stringify(tampered(name, schema, answer)) };
    });
    return { ...reply, content };
  });
  return offered;
}

test("no field of a model's answers reaches the public unchecked", { timeout: 600_000 }, async () => {
  const { desk, organisation, surfaces } = await openScene();
  type Scene = (chosen: string[]) => Promise<{ offered: Map<string, Set<string>>; wentOut?: boolean }>;
  const running =
    (start: () => Promise<unknown>): Scene =>
    async (chosen) => {
      const offered = marking(desk, chosen);
      await start();
      await desk.drain();
      return { offered };
    };
  const article: Scene = async (chosen) => {
    const { source, draft } = await newStory(desk);
    await desk.person("source_edit", { id: source, language: "fr" });
    // A first draft with a wrong figure brings in the correction too.
    const corrects = chosen.length === 0 || chosen[0].startsWith("correct:");
    const write = corrects ? { ...draft, body: draft.body.replace("41", "99") } : draft;
    const offered = marking(desk, chosen, { write, correct: corrects ? draft : {} }, source);
    const { id } = await desk.person("topic_add", { title: draft.title, papers: [source], desk: "news" });
    await desk.drain();
    return { offered, wentOut: (await desk.call("assignment_show", { id })).stage === "cleared" };
  };
  async function interview() {
    const email = `${(await newStory(desk)).draft.slug}@bakery.example`;
    desk.outside.web.set(THEIR_SITE, THEIR_HOME);
    await startInterview(desk, email);
    if (desk.mailbox.to(email).length > 0) await desk.answer(email, "1. We rise before the sun.");
    if (linkOf(desk, email)) await confirm(desk, email);
  }
  async function newPaper() {
    const { source } = await newStory(desk);
    await desk.person("source_edit", { id: source, kind: "paper" });
  }
  async function extraction() {
    await newPaper();
    await desk.person("extraction_start", { through: (await desk.call("extraction_estimate")).through });
  }
  const scenes = [
    article,
    running(interview),
    running(extraction),
    running(() => newPaper().then(() => desk.run("planner"))),
    running(() => desk.call("profile_draft", { id: organisation })),
    running(() => desk.call("proposal_add", { text: `Please write about night buses, line ${stories++}.` })),
    ...["daily-report", "weekly-summary"].map((task) => running(() => desk.run(task))),
  ];

  // Code adds one and the same `lesson` to every job's answer.
  const isSame = (a: string, b: string) => a === b || (a.endsWith(": lesson") && b.endsWith(": lesson"));
  const tried: string[] = [];
  for (const scene of scenes)
    for (const job of (await scene([])).offered.values()) {
      const fields = [...job].filter((field) => !tried.some((done) => isSame(done, field)));
      tried.push(...fields);
      // One mark that stops an article would hide the others, so then each gets an article of its own.
      if (fields.length < 2 || !(await scene(fields)).wentOut) for (const field of fields) await scene([field]);
    }
  expect(tried.filter((field) => !wasMarked(field))).toEqual([]);
  const known = ["write: slug", "write: keyword", "write: searchTitle", "correct: slug", "polish: body", "brief: alt"];
  expect(tried).toEqual(
    expect.arrayContaining([...known, "interview-text: title", "translate: translations.0.text", "daily-report: text"]),
  );
  await expectNoMarks(desk, await surfaces(), `on-${tagOf(0)}`);
});

test("no field that a token or the agent can give an operation reaches the public without a person", async () => {
  const { desk, organisation, surfaces } = await openScene({ tokens: {} });
  const tried: string[] = [];
  async function eachField(name: string, schema: object, send: (mark: (input: object) => object) => Promise<unknown>) {
    for (const path of textFields(schema)) {
      const field = `${name}: ${path.join(".")}`;
      await send((input) => withMark(input, path, markFor(field))).then(
        () => tried.push(field),
        (error) => expect([field, error.code]).toEqual([field, expect.not.stringMatching(/^INTERNAL/)]),
      );
      await desk.drain();
      // What one field has left waiting at a gate would hold up the next one too.
      for (const { id } of await desk.sql(
        "select id from assignments where article_id = ? and stage != 'cleared'",
        live.id,
      ))
        await desk.person("assignment_drop", { id });
    }
  }

  const first = await newStory(desk);
  await runCalls(desk, "job", ["article_submit", first.draft]);
  await release(desk);
  const [live] = await desk.list("article_list");
  const topic = async () => {
    const { source, draft } = await newStory(desk);
    return { ...draft, id: (await desk.call("topic_add", { title: draft.title, papers: [source], desk: "news" })).id };
  };
  const contact = () => ({
    name: "Sample Mill",
    email: `mill${stories++}@mill.example`,
    obtainedFrom: "A sample",
    basis: "none",
  });
  /** Valid input for the operations that need more than an id. A field that is not given here is marked all the same. */
  const inputs: Record<string, () => Promise<object> | object> = {
    async article_edit() {
      const { revision, view } = await desk.call("article_show", { id: live.id, revision: 1 });
      return { id: live.id, revision, text: view.editable };
    },
    article_rename: () => ({ id: live.id, slug: "moved" }),
    image_upload: async () => ({ id: live.id, alt: "Arcs", file: await upload(desk, "a.png", drawCover("a")) }),
    image_regenerate: () => ({ id: live.id }),
    assignment_write: topic,
    topic_add: async () => ({ title: (await newStory(desk)).draft.title, desk: "news" }),
    source_edit: () => ({ id: first.source }),
    contact_add: contact,
    profile_edit: () => ({ id: organisation }),
    proposal_add: () => ({ text: "Please write about night buses." }),
    switch_off: () => ({ name: "planner", reason: "A sample" }),
  };

  marking(desk, []);
  for (const { name, input, callers } of operations.filter(({ name }) => name !== "owner_add")) {
    const schema: any = jsonSchemaOf(input, "input");
    const needed = Object.fromEntries((schema.required ?? []).map((key) => [key, key === "id" ? live.id : "sample"]));
    // An id names something that exists, and is refused otherwise.
    const { id: _id, ...properties } = schema.properties ?? {};
    if (callers.includes("operator"))
      await eachField(name, { ...schema, properties }, async (mark) =>
        desk.call(name, mark((await inputs[name]?.()) ?? needed)),
      );
  }

  const saved = async (path: string, change: (body: string) => string) => {
    const { body, version } = await desk.call("document_show", { path });
    return desk.call("document_save", {
      changes: [{ path, body: change(body), base: version }],
      note: markFor("note"),
    });
  };
  await eachField("settings", jsonSchemaOf(settingsSchema, "input"), (mark) =>
    saved("settings.yaml", (body) => stringify(mark(parse(body)))),
  );
  await saved("rules/01-mission.md", (body) => `${body}\n${markFor("a rule")}\n`);
  await saved("playbooks/job.md", (body) => body.replace("A test.", markFor("a playbook's summary")));

  const calls: [string, object][] = [];
  for (const { name, input } of agentsTools.filter(({ name }) => ["article_submit", "learning_add"].includes(name)))
    await eachField(name, jsonSchemaOf(input, "input"), async (mark) =>
      calls.push([name, mark(name === "article_submit" ? (await newStory(desk)).draft : {})]),
    );
  const last = (await newStory(desk)).draft;
  await desk.call("switch_off", { name: "fact-checker" });
  await runCalls(desk, "job", ...calls, ["article_submit", last]);
  marking(desk, []);
  await desk.call("switch_on", { name: "fact-checker" });
  await desk.advance();

  const known = ["article_rename: slug", "article_edit: correction", "image_upload: alt", "assignment_write: slug"];
  expect(tried).toEqual(expect.arrayContaining([...known, "profile_edit: text", "settings: site.name"]));
  await expectNoMarks(desk, await surfaces(), last.slug);
});
