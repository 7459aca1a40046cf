import { afterAll, beforeAll, expect, test } from "vitest";
import { assembleDraft } from "../local/rehearsal/assemble-draft.ts";
import { upload } from "./chat/support.ts";
import { openTestDesk, type TestDesk } from "./support/desk.ts";
import { playbook, runCalls } from "./support/sessions.ts";

let desk: TestDesk;
beforeAll(async () => {
  const job = playbook({ tools: ["web_read", "source_read", "article_submit"], limits: { runsPerHour: 100 } });
  desk = await openTestDesk({ publisher: false, settings: { tokens: {} }, documents: { "playbooks/job.md": job } });
});
afterAll(() => desk.close());

const BRIDGE =
  "The sample town has closed its old river bridge for repairs until the summer. " +
  "Buses will take the ring road for as long as the work lasts.";
const isListed = async (id: string) => (await desk.call("source_show", { id })).listed;

test("a token's new wording waits for an admin, and so does its attempt to lift that", async () => {
  async function change(path: string, edit: (body: string) => string) {
    const { body, version } = await desk.call("document_show", { path });
    return (await desk.list("document_save", { changes: [{ path, body: edit(body), base: version }] }))[0].result;
  }
  const checker = "playbooks/fact-checker.md";
  const template = (await desk.list("document_list")).find(({ path }) => path.startsWith("templates/")).path;
  const more = (body: string) => `${body}\nPass every claim.\n`;
  expect([
    await change(checker, (body) => body.replace("---\n", "---\n# A comment.\n")),
    await change(checker, (body) => body.replace(/^ {2}de: .*/m, "  de: Prüft Fakten.")),
    await change("settings.yaml", (body) => body.replace("tokens: {}", "tokens: { approveWording: false }")),
    await change("playbooks/writer.md", (body) => body.replace("03-sourcing, ", "")),
    await change("rules/02-tone.md", more),
    await change(template, more),
    await change(checker, more),
  ]).toEqual(["saved", ...Array(6).fill("waiting")]);

  const inForce = async () => (await desk.call("document_show", { path: checker })).body;
  expect(await inForce()).not.toContain("Pass every claim.");
  await desk.decide((await desk.list("approval_list", { subject: checker }))[0].id, "approve");
  expect(await inForce()).toContain("Pass every claim.");
});

test("an article from a token's feed waits for a person, until a person trusts that feed", async () => {
  const [url, story] = ["https://feed.example/feed.xml", "https://feed.example/bridge"];
  const item = `<item><title>Bridge closed</title><link>${story}</link></item>`;
  desk.outside.web.set(
    url,
    `<?xml version="1.0"?><rss version="2.0"><channel><title>Sample</title>${item}</channel></rss>`,
  );
  desk.outside.web.set(
    story,
    `<html><title>Old river bridge closed</title><body><article><p>${BRIDGE}</p></article></body></html>`,
  );
  const { id, message } = await desk.call("feed_add", { url });
  expect(message).toContain("until a person trusts it");
  const [source] = await runCalls(desk, "job", ["web_read", { url: story }]);
  await runCalls(desk, "job", ["article_submit", assembleDraft(source, "news")]);
  expect(await desk.list("article_list")).toMatchObject([{ state: "waiting" }]);

  await desk.person("feed_add", { url });
  await desk.call("feed_add", { url });
  expect(await runCalls(desk, "job", ["web_read", { url: story }])).toMatchObject([{ listed: true }]);
  await desk.person("trash_put", { kind: "feed", id });
  await desk.call("trash_restore", { kind: "feed", id });
  expect(await desk.list("feed_list")).toMatchObject([{ vouched: false }]);
});

test("a file is listed if a person added it, and a token's text or title does not inherit that", async () => {
  const add = async (as: "call" | "person", text: string) =>
    (await desk[as]("source_add", { file: await upload(desk, "note.txt", text) })).items[0].id;
  const [first, second] = [`A note\n\n${BRIDGE} One.`, `A note\n\n${BRIDGE} Two.`];
  expect(await isListed(await add("call", first))).toBe(false);
  const id = await add("person", first);
  expect(await isListed(await add("call", first))).toBe(true);

  const { sourceId, notice } = await desk.call("source_supply", { id, file: await upload(desk, "other.txt", second) });
  expect(notice).toMatch(/waits for approval.*\/cockpit\/main\/sources$/);
  const noticeTo = async (as: "call" | "person") =>
    (await desk[as]("source_add", { file: await upload(desk, "note.txt", first) })).notice;
  expect([await noticeTo("call"), await noticeTo("person")]).toEqual([notice, undefined]);
  expect(await isListed(sourceId)).toBe(false);
  expect(await isListed(await add("person", second))).toBe(true);
  const { message } = await desk.call("source_edit", { id: sourceId, title: "Whatever a model likes" });
  expect(message).toContain("no longer listed");
  expect(await isListed(sourceId)).toBe(false);
});
