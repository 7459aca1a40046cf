import { createHmac } from "node:crypto";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { SAMPLE_WEBHOOK } from "../../local/services/site.ts";
import { keys } from "../../r2-assets/keys.ts";
import { openTestDesk } from "../support/desk.ts";
import { addOrganisations, changeSettings, pathOf, release, SITE } from "./support.ts";

const desk = await openTestDesk({
  sample: true,
  publisher: false,
  settings: { announcements: { webhook: SAMPLE_WEBHOOK }, directory: { draftsPerDay: 2 } },
  documents: { "rules/20-own.md": "# 20. Own\n\nAsk boss@publisher.example about [1] or [this](/articles/none/)." },
});
afterAll(() => desk.close());

const HOME = `<html lang="en"><title>Sample Bakery</title><body><main><p>The sample bakery bakes sourdough bread for the whole old town.</p>
<p>Questions about our bread go to ada@org0.example on every working day.</p><a href="/about">About</a></main></body></html>`;
const ABOUT =
  "<html><title>About</title><body><main><p>Our wood oven has been in use without a break since 1921.</p></main></body></html>";

let bakery: string;
let velo: string;
let garden: string;

const textAt = async (path: string) => (await desk.visit(path)).text();
const waiting = async (kind: string) => (await desk.list("approval_list")).filter((one) => one.kind === kind);

/** Every file of the live site as text, the search index included. */
async function wholeSite() {
  const [{ id }] = await desk.sql("select id from releases where state = 'live' order by seq desc limit 1");
  const bucket = await desk.stack.runtime.miniflare.getR2Bucket("FILES");
  const { manifest } = await (await bucket.get(`owners/main/${keys.manifest(id)}`)).json();
  const texts = Object.keys(JSON.parse(manifest)).map(async (file) => {
    const bytes = Buffer.from(await (await desk.visit(file.replace(/(index)?\.html$/, ""))).arrayBuffer());
    return (/\.pf_/.test(file) ? gunzipSync(bytes) : bytes).toString();
  });
  const site = (await Promise.all(texts)).join("\n");
  expect(site.includes('"word_count"'), "the search index was read").toBe(true);
  return site;
}

beforeAll(async () => {
  [bakery, velo, garden] = await addOrganisations(desk);
  desk.outside.web.set("https://org0.example/", HOME);
  desk.outside.web.set("https://org0.example/about", ABOUT);
});

test("only a person publishes an import, and the agent drafts from own pages within the day's limit, for approval", async () => {
  await expect(desk.call("profile_publish")).rejects.toMatchObject({ code: "NEEDS_PERSON" });
  await desk.person("profile_publish");
  await desk.run("profile-writer");
  await desk.run("profile-writer");
  expect((await desk.list("profile_list")).reverse()).toMatchObject([
    { state: "listed", full: false, draftNote: null },
    { state: "listed", draftNote: expect.stringContaining("org1.example") },
    { state: "listed", draftNote: null },
  ]);
  expect(desk.outside.web.requests.filter(({ url }) => url.includes("org2"))).toEqual([]);

  const [draft, ...others] = await waiting("profile");
  expect(others).toEqual([]);
  await desk.decide(draft.id, "approve");
  expect(await desk.call("profile_show", { id: bakery })).toMatchObject({
    text: expect.stringContaining("since 1921"),
    sources: ["https://org0.example/", "https://org0.example/about"],
    by: "agent",
  });
});

test("a person's edit is published, a token's waits, and neither may hold an address", async () => {
  await expect(desk.person("profile_edit", { id: velo, text: "Call 044 555 01 23" })).rejects.toMatchObject({
    code: "PRIVATE_DETAIL",
  });
  await desk.call("profile_edit", { id: velo, text: "Unreviewed words" });
  expect(await waiting("profile")).toHaveLength(1);
  await desk.person("profile_edit", { id: velo, text: "<script>Zeppelin</script> repairs too." });
  expect(await waiting("profile")).toEqual([]);
});

test("the site shows profiles, rules and who changed what, and nothing private", async () => {
  await desk.run("content-engine");
  await desk.call("switch_off", { name: "social" });
  await release(desk);
  expect(await textAt(await pathOf(desk, velo))).toContain("&lt;script&gt;Zeppelin");
  expect(await textAt("/system/constitution/")).toContain("Ask […] about [1] or this.");
  expect(await textAt("/system/")).toMatch(/content-engine<.*?At 08:00.*?class="count">1</s);
  const changelog = await textAt("/system/changelog/");
  expect(changelog).toMatch(/Müller Velo(?:(?!<tr>).)*<td>Person</s);
  expect(changelog).toMatch(/Sample Bakery(?:(?!<tr>).)*Profile changed(?:(?!<tr>).)*<td>Agent</s);
  expect(changelog).toMatch(/Sample Bakery(?:(?!<tr>).)*Profile added(?:(?!<tr>).)*<td>Person</s);
  expect(changelog).toMatch(/Article added(?:(?!<tr>).)*<td>Agent</s);
  const site = await wholeSite();
  expect(site.includes("Sample Garden")).toBe(true);
  expect(site.match(/\w@\w+\.example|Ada Private|555 01 23|Unreviewed/)?.[0]).toBeUndefined();
});

test("the social switch holds announcements; then each is sent once and signed, even if its answer is lost", async () => {
  const { received, faults } = desk.outside.site.webhook;
  expect(received).toEqual([]);
  faults.add({ fault: "lost-reply" });
  await desk.call("switch_on", { name: "social" });
  await desk.drain();
  await desk.advance({ minutes: 2 });
  await desk.advance({ minutes: 2 });
  const live = (await desk.list("article_list")).map(({ slug }) => `${SITE}/articles/${slug}/`);
  expect(live.length).toBeGreaterThan(1);
  expect(received.map(({ body }) => String(JSON.parse(body).article.url)).sort()).toEqual(live.sort());
  const { secret } = await desk.person("announcement_secret");
  for (const { headers, body } of received) {
    const signature = createHmac("sha256", secret).update(`${headers["nightdesk-timestamp"]}.${body}`).digest("hex");
    expect(headers["nightdesk-signature"]).toBe(`v1=${signature}`);
  }
  expect(await waiting("escalation")).toMatchObject([{ title: expect.stringContaining("unknown outcome") }]);
});

test("runs and figures that have moved since start no build", async () => {
  await desk.call("proposal_add", {
    text: "This is out of date.\ncity: Thun",
    url: SITE + (await pathOf(desk, garden)),
  });
  await desk.drain();
  await release(desk);
  expect(await desk.list("release_list")).toHaveLength(1);
});

test("a removal takes page and search entry down for good, and so does an erasure", async () => {
  const paths = [await pathOf(desk, velo), await pathOf(desk, bakery)];
  await desk.call("switch_off", { name: "publisher" });
  await desk.call("profile_remove", { id: velo });
  await desk.drain();
  await desk.call("contact_erase", { email: "ada@org0.example" });
  await desk.drain();
  for (const path of paths) expect((await desk.visit(path)).status).toBe(404);
  expect((await wholeSite()).match(/zeppelin|velo\b|sourdough|bakery/i)?.[0]).toBeUndefined();
  expect(JSON.stringify(await desk.sql("select content from pages"))).not.toContain("sourdough");
  await expect(desk.person("profile_publish", { id: velo })).rejects.toMatchObject({ code: "TAKEN_DOWN" });
  expect((await desk.call("release_rollback", { number: 1 })).message).toContain("as it was");
});

test("without approval, a draft goes out only if the fact checker bears out each sentence", async () => {
  const [truth, invention] = [
    "The sample garden grows old kinds of apples for the town.",
    "It has won every national prize.",
  ];
  await changeSettings(desk, () => ({ directory: {} }));
  desk.outside.web.set(
    "https://org2.example/",
    `<html lang="en"><title>Garden</title><main><p>${truth}</p></main></html>`,
  );
  const drafted = async (text: string) => {
    const draft = {
      usable: true,
      description: { text: truth, quotes: [truth] },
      paragraphs: [{ text, quotes: [truth] }],
    };
    desk.outside.model.answerWith((request) =>
      JSON.stringify(request.system).includes("You are the fact checker")
        ? rehearse(request)
        : { content: [{ type: "text", text: JSON.stringify(draft) }] },
    );
    await desk.call("profile_draft", { id: garden });
    await desk.drain();
    desk.outside.model.answerWith(rehearse);
    return desk.call("profile_show", { id: garden });
  };
  await drafted(truth);
  await desk.decide((await waiting("profile"))[0].id, "reject", { note: "Too flowery." });
  await changeSettings(desk, () => ({ directory: { approval: false } }));
  expect(await drafted(`${truth} ${invention}`)).toMatchObject({
    text: null,
    draftNote: expect.stringContaining(`UNSUPPORTED in "${invention}"`),
  });
  expect(await drafted(truth)).toMatchObject({ text: truth, draftNote: null, by: "agent" });
  expect(desk.outside.model.calls.at(-2).request.messages[0].content).toContain("Too flowery.");
  expect(await waiting("profile")).toEqual([]);
});

test("an approved correction is applied; every former slug redirects; directory and transparency can be switched off", async () => {
  await desk.decide((await waiting("proposal"))[0].id, "approve");
  expect(await desk.call("profile_show", { id: garden })).toMatchObject({ city: "Thun" });

  const [{ id, slug }, other] = await desk.list("article_list");
  await desk.call("article_rename", { id, slug: "second" });
  await desk.decide((await waiting("rename"))[0].id, "approve");
  await desk.person("article_rename", { id, slug: "third" });
  for (const taken of ["second", slug])
    await expect(desk.call("article_rename", { id: other.id, slug: taken })).rejects.toMatchObject({ code: "EXISTS" });
  await changeSettings(desk, () => ({ directory: { enabled: false }, transparency: { enabled: false } }));
  await release(desk);

  for (const former of [slug, "second"]) {
    const { status, headers } = await desk.visit(`/articles/${former}/`);
    expect([status, headers.get("location")]).toEqual([301, "/articles/third/"]);
  }
  expect(await textAt("/articles/third/")).toContain(`<link rel="canonical" href="${SITE}/articles/third/">`);
  expect((await wholeSite()).match(/href="\/(directory|system|agent-activity)\/|Sample Garden/)?.[0]).toBeUndefined();
  expect((await fetch(`${desk.stack.url}/api/agent-status`)).status).toBe(404);
});

test("a rollback gives a profile its earlier text but no deleted logo, and an article its first address", async () => {
  await changeSettings(desk, () => ({ directory: { enabled: true }, transparency: { enabled: true } }));
  const [, before] = await desk.list("release_list");
  await desk.sql(
    "update pages set content = json_set(content, '$.logo', 'deleted') where subject = ? and content is not null",
    garden,
  );
  await desk.call("release_rollback", { number: before.number });
  expect(await desk.call("profile_show", { id: garden })).toMatchObject({ city: "Bern", text: null });
  expect(await desk.sql("select path, content from pages where state = 'queued' order by path")).toEqual([
    { path: "/articles/second/", content: null },
    { path: "/articles/third/", content: null },
    { path: await pathOf(desk, garden), content: expect.stringMatching(/(?=.*"logo":null).*"city":"Bern"/) },
  ]);
});

test("articles that were live before there was a webhook are not announced when the site is sent anew", async () => {
  await desk.sql("delete from outbox where kind = 'announcement'");
  await desk.person("target_pages");
  await release(desk);
  const [{ paths }] = await desk.list("release_list");
  for (const { slug } of await desk.list("article_list")) expect(paths).toContain(`/articles/${slug}/`);
  expect(await desk.sql("select id from outbox where kind = 'announcement'")).toEqual([]);
  const changelog = await textAt("/system/changelog/");
  expect(changelog.match(/Article added/g)).toHaveLength((await desk.list("article_list")).length);
  expect(changelog.match(/Profile added/g)).toHaveLength(1);
});

test("a German site says in German what each task does", async () => {
  await changeSettings(desk, () => ({ language: "de" }));
  await release(desk);
  const langs = [...(await textAt("/system/")).matchAll(/class="note" lang="(\w+)"/g)].map(([, lang]) => lang);
  expect(new Set(langs)).toEqual(new Set(["de"]));
  expect(await textAt("/system/")).toContain("Nachrichtenartikel mit Quellenangaben");
});

test("more organisations than one release takes are all listed, each once, but none named after its contact", async () => {
  await desk.sql(`with recursive n(i) as (select 1 union all select i + 1 from n where i < 450)
    insert into organisations (owner_id, id, name) select 'main', printf('org_%012d', i), 'Sample ' || i from n`);
  const contact = { person: "Bea Private", basis: "none", obtainedFrom: "A sample" };
  await desk.sql("insert into organisations (owner_id, id, name) values ('main', 'org_left_behind', 'Bea Private')");
  await desk.call("contact_add", { ...contact, name: "Sample Loom", email: "bea@home.example" });
  await desk.call("contact_add", { ...contact, person: undefined, name: "cy@home.example", email: "cy@home.example" });
  expect((await desk.person("profile_publish")).message).toMatch(/site: 451\..*named after their contact: 2\./);
  await desk.stack.tick();
  const queued =
    "select count(*) as pages, count(distinct path) as paths from pages where state = 'queued' and revision = 1 and kind = 'profile'";
  expect(await desk.sql(queued)).toEqual([{ pages: 451, paths: 451 }]);
});
