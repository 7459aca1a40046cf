import { parseHTML } from "linkedom";
import { afterAll, beforeAll, expect, test } from "vitest";
import { finishing } from "../../local/rehearsal/conversation.ts";
import { upload } from "../corpus/papers.ts";
import { type MailDesk, openMailDesk } from "../support/mail.ts";
import { playbook, runCalls } from "../support/sessions.ts";

let desk: MailDesk;
let home: string;

beforeAll(async () => {
  const learner = playbook({ tools: ["learning_add"], limits: { runsPerHour: 100 } });
  desk = await openMailDesk({ sample: true, publisher: false, documents: { "playbooks/learner.md": learner } });
  home = `${desk.stack.url}/cockpit/main/`;
});
afterAll(() => desk.close());

const documentOf = async (response: Response) => parseHTML(await response.text()).document;
const open = async (page: string) => documentOf(await fetch(new URL(page, home)));
const textsOf = (within: ParentNode, selector: string) =>
  [...within.querySelectorAll(selector)].map((one) => one.textContent.replace(/\s+/g, " ").trim());
const panel = (page: Document, title: string) =>
  [...page.querySelectorAll(".panel")].find((one) => one.querySelector("h2")?.textContent === title);
const titlesIn = (page: Document, title: string) => textsOf(panel(page, title), ".lines > li > a");
const linkTo = (page: Document, words: string) =>
  [...page.querySelectorAll("main a")].find((one) => one.textContent.includes(words)).getAttribute("href");

/** Presses a button that asks nothing, and gives the page that this leads to. */
async function press(page: Document, label: string): Promise<string> {
  const form = [...page.querySelectorAll("form.button-form")].find((one) => one.textContent === label);
  const body = new URLSearchParams({ _plan: form.querySelector("input").getAttribute("value") });
  const headers = { origin: desk.stack.url };
  const { url } = await fetch(new URL(form.getAttribute("action"), home), { method: "POST", body, headers });
  return decodeURIComponent(url.slice(home.length));
}

test("there are six places, and a new site's steps lead to their forms", async () => {
  const today = await open("today");
  expect(textsOf(today, ".places a")).toEqual(["Today", "Inbox", "Articles", "Library", "Directory", "Mail"]);
  expect(textsOf(today, ".checklist .done a")).toEqual(["Give it something to read", "Choose how alerts reach you"]);
  const steps = [...today.querySelectorAll(".checklist a")].map((step) => step.getAttribute("href"));
  expect(steps).toHaveLength(5);
  for (const step of steps) expect((await open(step)).querySelector("main form.form"), step).not.toBeNull();
});

test("Today tells the day by title, and leaves the housekeeping out", async () => {
  await desk.run("content-engine");
  const titles = (await desk.list("article_list")).map(({ title }) => title);
  expect(titles).toHaveLength(3);
  expect(titlesIn(await open("today"), "Next")).toEqual(expect.arrayContaining([...titles, "Content engine"]));

  await desk.call("switch_on", { name: "publisher" });
  await desk.run("publisher");
  await desk.call("switch_off", { name: "publisher" });
  await desk.writeIn("ada@reader.example", "Und kostet ein Interview etwas?", { subject: "Frage zur Bäckerei" });
  await desk.call("source_add", { file: await upload(desk, "rye.md", "# Rye and sleep\n\nA sample paper on rye.") });
  await desk.drain();
  await desk.sql("update sources set kind = 'paper', found_by = 'ls_sample' where file = 'rye.md'");
  await desk.sql(
    `insert into approvals (owner_id, id, kind, subject, title, payload, hash, urgent, state, created_at)
     values ('main', 'ap_found', 'new-profile', 'new', 'List it', '{"input":{"name":"Sample Mill"}}', '', 0, 'approved', ?)`,
    desk.stack.now().getTime(),
  );
  const today = await open("today");
  expect(new Set(titlesIn(today, "Published"))).toEqual(new Set(titles));
  expect(textsOf(panel(today, "Answered"), "li")).toEqual([expect.stringMatching(/Frage zur Bäckerei.*To ada@reader/)]);
  expect(titlesIn(today, "Found")).toEqual(["Sample Mill", "Rye and sleep"]);
  expect(titlesIn(today, "Spent")).toEqual(expect.arrayContaining(titles));
  expect(textsOf(today, ".day").join()).not.toMatch(/clearance|publisher|reaper/i);
});

test("one search finds an article, a source, an organisation and a mail, and follows every change", async () => {
  const [{ title }] = await desk.list("article_list");
  await desk.addContact("bob@mill.example", { name: "Bäckerei Müller" });
  const found = async (query: string) => {
    const page = await open(`search?query=${encodeURIComponent(query)}`);
    return Object.fromEntries(textsOf(page, ".panel h2").map((kind) => [kind, titlesIn(page, kind)]));
  };
  expect(await found(title)).toMatchObject({ Articles: [title] });
  expect(await found("sleep RYE")).toEqual({ Sources: ["Rye and sleep"] });
  expect(await found("baeckerei")).toEqual({
    Organisations: ["Bäckerei Müller"],
    "Mail that arrived": ["Frage zur Bäckerei"],
    "Mail that was written": [expect.stringContaining("Frage zur Bäckerei")],
  });
  expect(await found("kostet")).toMatchObject({ "Mail that arrived": ["Frage zur Bäckerei"] });

  await desk.sql("update organisations set name = 'Mühle Meier'");
  expect([await found("Müller"), await found("meier")]).toEqual([{}, { Organisations: ["Mühle Meier"] }]);
  await desk.call("contact_erase", { email: "ada@reader.example" });
  expect(await found("kostet ada")).toEqual({});
  expect(await desk.sql("select 1 from search_index_data where instr(block, cast('kostet' as blob))")).toEqual([]);
});

test("a search pages through all hits, and shows none of another owner's", async () => {
  await desk.sql(`with recursive n(i) as (select 1 union all select i + 1 from n where i < 60)
    insert into organisations (owner_id, id, name, upgrade_at)
    select iif(i % 2, 'main', 'main-2'), 'org_' || i, 'Granary ' || i, null from n`);
  const first = await open(linkTo(await open("search?query=gran"), "More"));
  const names = [first, await open(linkTo(first, "Older"))].flatMap((page) => titlesIn(page, "Organisations"));
  expect(names).toEqual(Array.from({ length: 30 }, (_, n) => `Granary ${59 - 2 * n}`));
});

test("inbox rows name who and what, and a decision leads to the next", async () => {
  const lessons = ["The first of three lessons.", "The second of three lessons.", "The last of three lessons."];
  await desk.writeIn("eve@law.example", "Our lawyer will take legal action.", { subject: "Your article" });
  await runCalls(desk, "learner", ...lessons.map((text): [string, unknown] => ["learning_add", { text }]));
  const inbox = await open("approvals");
  const listed = textsOf(inbox, ".lines small");
  expect(listed).toEqual(["eve@law.example: Your article", lessons.toReversed().join("; ")]);

  const [mail, batch] = [...inbox.querySelectorAll(".lines a")].map(
    (row) => row.getAttribute("href").split("/main/")[1],
  );
  const [one, other, last] = (await desk.list("approval_list", { kind: "lesson" })).map(({ id }) => `approvals/${id}`);
  expect(batch).toBe("approvals/kind/lesson");
  expect(await press(await open(one), "Approve")).toBe(mail);
  expect(await press(await open(mail), "Acknowledge")).toBe(batch);
  expect(await press(await open(other), "Approve")).toBe(last);
  expect(await press(await open(last), "Approve")).toBe("approvals");
});

test("a failure shows with its cause, and its incident links to its run and its cure", async () => {
  desk.outside.model.answerWith(() => finishing("failed", "The sample gave nothing."));
  await desk.run("learner");
  const [{ id }] = await desk.list("run_list", { task: "learner" });
  expect(textsOf(panel(await open("today"), "Skipped, and why"), "li")).toEqual([
    expect.stringMatching(/^Learner.*Failed: The sample gave nothing/),
  ]);

  await desk.sql("update troubles set show_at = 0 where kind = 'run'");
  await desk.advance({ minutes: 1 });
  const incident = await open(linkTo(await open("approvals"), "learner gave up"));
  expect(textsOf(incident, "main").join()).not.toContain(id);
  expect(linkTo(incident, "A run of learner")).toContain(`runs/${encodeURIComponent(id)}`);
  expect(textsOf(await open(linkTo(incident, "playbooks/learner.md")), "h1")).toEqual(["playbooks/learner.md"]);
  const led = await press(incident, "Run it now");
  const [again] = await desk.list("run_list", { task: "learner" });
  expect([led, again.id === id]).toEqual([`runs/${again.id}`, false]);
});
