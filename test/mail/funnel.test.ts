import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { confirm, HOME, INTERVIEW_PLAYBOOKS, OPEN_WINDOWS, SITE } from "../interviews/support.ts";
import { release } from "../site/support.ts";
import { ROOT } from "../support/desk.ts";
import { startMailDesk } from "../support/mail.ts";

const OURS = "https://news.example";
const [ADA, BEN] = ["ada@bakery.example", "ben@mill.example"];

test("the funnel follows a first mail through the yes and the interview to the link and its visitors", async () => {
  const summary = await readFile(join(ROOT, "playbooks/weekly-summary.md"), "utf8");
  const desk = await startMailDesk({
    barePages: true,
    settings: { ...OPEN_WINDOWS, site: { url: OURS }, directory: { draftsPerDay: 0 } },
    documents: { ...INTERVIEW_PLAYBOOKS, "playbooks/weekly-summary.md": summary.replace(/^schedule:.*\n/m, "") },
  });
  async function funnel() {
    await desk.sql("delete from reports");
    await desk.run("weekly-summary");
    const [{ text }] = await desk.sql("select text from reports");
    return Object.fromEntries([...text.matchAll(/^- (.+): (sent \d+, replied.*)/gm)].map((line) => line.slice(1)));
  }
  desk.outside.web.set(SITE, HOME);
  await desk.addContact(ADA, { name: "Sample Bakery", category: "Bakery", website: SITE });
  await desk.addContact(BEN, { name: "Sample Mill", category: "Mill", website: "https://mill.example/" });
  await desk.reachOut();
  await desk.answer(ADA, "Yes, happy to take part.");
  await desk.answer(BEN, "No, thank you.");
  expect((await funnel())["first-mail"]).toBe("sent 2, replied 2, agreed 1, published 0, linked 0, visits unknown");

  const [{ id }] = await desk.list("interview_list");
  await desk.call("interview_answer", { id, text: "1. We bake with quinces." });
  await desk.drain();
  await confirm(desk, ADA);
  await desk.decide((await desk.open("article"))[0].id, "approve");
  await release(desk);

  const referrers = [
    { name: "bakery.example", count: 7 },
    { name: "search.example", count: 90 },
  ];
  await desk.sql(
    "insert into traffic_days (owner_id, service, day, visitors, views, top, fetched_at) values ('main', 'plausible', '2027-02-01', 97, 97, ?, 0)",
    JSON.stringify({ referrers }),
  );
  desk.outside.web.set(SITE, `<a href="${OURS}/">Our interview</a>`);
  await desk.run("mention-notifier");
  expect(await funnel()).toEqual({
    "first-mail": "sent 2, replied 2, agreed 1, published 1, linked 1, visits 7",
    Bakery: "sent 1, replied 1, agreed 1, published 1, linked 1, visits 7",
    Mill: "sent 1, replied 1, agreed 0, published 0, linked 0, visits 0",
  });

  await desk.person("article_takedown", { id: (await desk.list("article_list"))[0].id });
  expect((await funnel()).Bakery).toContain("agreed 1, published 0");
});
