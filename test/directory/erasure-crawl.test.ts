import { expect, test } from "vitest";
import { proposeRestore } from "../../cli/transfer/backup.ts";
import { drawCover } from "../../core/editorial/images/cover.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { LOCAL_ADDRESS } from "../../local/services/mail.ts";
import { HOME, linkOf, OPEN_WINDOWS, onlyPlaybooks, openPage, SITE } from "../interviews/support.ts";
import { type MailDesk, OPERATOR, startMailDesk } from "../support/mail.ts";
import { cockpitPages, holding, stored } from "./crawl.ts";
import { importing } from "./support.ts";

const EMAIL = "zq@bakery.example";
const NAME = "Zebedee Quux";
const PLAYBOOKS = [
  "outreach-sender",
  "inbound-handler",
  "feature-pipeline",
  "interview-researcher",
  "fact-checker",
  "illustrator",
];

const start = (options = {}) =>
  startMailDesk({
    settings: { mail: { ...OPEN_WINDOWS.mail, operator: OPERATOR }, backups: { nightly: false } },
    documents: onlyPlaybooks(...PLAYBOOKS),
    ...options,
  });

/** Takes a sole trader's interview, with a portrait and a logo, as far as the inbox. Gives what tells of them. */
async function interview(desk: MailDesk): Promise<RegExp> {
  desk.outside.web.set(SITE, HOME);
  await desk.addContact(EMAIL, { name: NAME, person: NAME, website: SITE });
  await desk.call("interview_start", { email: EMAIL, questions: 1 });
  await desk.drain();
  await desk.answer(EMAIL, `1. We feed the marmalade starter twice a day.`);
  const picture = new Blob([drawCover("a portrait")]);
  await (await openPage(desk, linkOf(desk, EMAIL))).send({ choice: "confirm", portrait: picture, logo: picture });
  const [{ portrait, logo }] = await desk.sql("select portrait, logo from interviews");
  return new RegExp(`${EMAIL}|zebede|quux|marmalad|${portrait}|${logo}`, "i");
}

async function crawl(desk: MailDesk, them: RegExp): Promise<string[]> {
  return holding([...(await stored(desk)), ...(await cockpitPages(desk))], them).filter(
    (place) => !place.includes("/backups/"),
  );
}

async function restore(desk: MailDesk, id: string) {
  await proposeRestore(desk.client(false), id);
  await desk.decide((await desk.open("restore"))[0].id, "approve");
}

const remaining = ({ remains }) => remains.map(({ state, what }) => `${state}: ${what}`);

test("a published interview is reported, and with its takedown nothing is left, even after a restore", async () => {
  const desk = await start({ publisher: true });
  const them = await interview(desk);
  for (const kind of ["image", "article", "logo"]) {
    await desk.decide((await desk.open(kind))[0].id, "approve");
    await desk.advance({ minutes: 6 });
  }
  const [article] = await desk.list("article_list");
  const [{ path: profile }] = await desk.sql("select path from listings");
  const { id: backup } = await desk.call("backup_create");
  await desk.drain();
  expect(holding(await stored(desk), them).join()).toMatch(
    /sources.*approvals.*\/images\/.*\/sources\/.*\/transcripts\//,
  );

  const report = await desk.call("contact_erase", { email: EMAIL });
  expect(report).toMatchObject({
    state: "needs you",
    removed: { contacts: 1, interviews: 1, organisations: 1, profiles: 1 },
  });
  await desk.drain();
  await desk.advance({ minutes: 2 });
  expect((await desk.visit(profile)).status).toBe(404);
  const later = await desk.call("erasure_show", { id: report.id });
  expect(remaining(later)).toEqual([
    expect.stringContaining("needs: their published interview"),
    expect.stringContaining("kept: the address of a page"),
    expect.stringContaining("waits: the backup"),
  ]);
  expect(await desk.open("escalation")).toMatchObject([{ title: expect.stringContaining("erasure") }]);
  // The erasure's report and incident, and the runs that worked on the article, name it by its title.
  const ofTheArticle =
    /^(articles|assignments|checks|images|pages|revisions|search_index.*)$|\/images\/|addresses\.json$|^cockpit (runs\/[\w-]+%3At_|contacts\/erasures|approvals|articles|topics|releases|site|today)/;
  expect((await crawl(desk, them)).filter((place) => !ofTheArticle.test(place))).toEqual([]);

  const { view, revision } = await desk.call("article_show", { id: article.id });
  await desk.call("article_edit", {
    id: article.id,
    revision,
    text: view.editable.replace("We feed", "We never feed"),
  });
  await desk.drain();
  const { claims } = (
    await desk.call("approval_show", { id: (await desk.open("failed-claims"))[0].id })
  ).view.blocks.find((block) => block.claims);
  expect(claims.filter(({ passed }) => !passed)).toMatchObject([{ claim: expect.stringContaining("never") }]);

  const { operation, input } = later.remains[0].action;
  await desk.call(operation, input);
  await desk.drain();
  for (const minutes of [2, 16]) await desk.advance({ minutes });
  expect((await desk.visit(`/articles/${article.slug}/`)).status).toBe(404);
  const done = await desk.call("erasure_show", { id: report.id });
  expect([done.state, done.open, ...remaining(done).slice(0, 1)]).toEqual([
    "done",
    false,
    expect.stringContaining("kept: the address of a page"),
  ]);
  const tombstone = [expect.stringMatching(/^tombstones.*takedown/)];
  expect(await crawl(desk, them)).toEqual(tombstone);
  expect(await desk.open("escalation")).toEqual([]);

  await restore(desk, backup);
  for (const minutes of [2, 16]) await desk.advance({ minutes });
  expect(await crawl(desk, them)).toEqual(tombstone);
  for (const { action } of (await desk.call("erasure_show", { id: report.id })).remains)
    if (action) await desk.person(action.operation, action.input);
  expect(holding(await stored(desk), them)).toEqual(tombstone);
  expect(desk.logged).toEqual([]);
});

test("an interview that no reader has seen goes at once, and so do a mail that is being read and one that is being sent", async () => {
  const desk = await start();
  const them = await interview(desk);
  const [reading, erased] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  desk.outside.model.answerWith(async (request) => {
    reading.resolve();
    await erased.promise;
    return rehearse(request);
  });
  await desk.outside.mail.post.send({
    from: EMAIL,
    to: LOCAL_ADDRESS,
    subject: "Marmalade",
    text: `A question, says ${NAME}.`,
  });
  await reading.promise;
  let report;
  desk.mailbox.onCall = async (moment, { to }) => {
    if (moment === "after" && to === EMAIL)
      report = await desk.call("contact_erase", { email: EMAIL }).finally(erased.resolve);
  };
  const [thread] = await desk.list("thread_list", { address: EMAIL });
  await desk.person("thread_write", { id: thread.id, text: `Dear ${NAME}, one moment.` });
  await erased.promise;
  await desk.drain();
  expect([report.state, ...remaining(report)]).toEqual(["under way", expect.stringContaining("a stopped run")]);
  await desk.advance({ minutes: 2 });
  expect(await crawl(desk, them)).toEqual([]);
  expect(desk.mailbox.to(OPERATOR).filter(({ text }) => text.includes("one moment"))).toEqual([]);
});

test("a name in other people's matters is reported, and is replaced or kept as a person says", async () => {
  const desk = await start();
  expect(await desk.call("contact_export", { email: EMAIL })).toMatchObject({
    message: "Nothing is held about this address.",
    held: {},
  });
  expect((await desk.call("contact_erase", { email: "nobody@firm.example" })).message).toMatch(/^Nothing is held/);

  const file = [
    "name,person,email,Phone,city",
    `Sample Mill,${NAME},${EMAIL},555 0100,`,
    "Sample Mill,,bo@mill.example,,",
    `${NAME},,,,Basel`,
  ];
  await importing(desk, ...file);
  await desk.writeIn("cy@reader.example", `Does it name sources? ${NAME} says so.`);
  await desk.call("switch_off", { name: "social", reason: `${NAME} complained` });
  await desk.edit("templates/facts.md", (body) => `${body}- Our adviser is ${NAME}.\n`);
  expect((await desk.call("contact_export", { email: EMAIL })).message).toMatch(/^Held: contact \(1\)\. Other matters/);
  const report = await desk.call("contact_erase", { email: EMAIL });
  const pages = report.remains.map(({ page }) => page.replace(/_\w+$/, "")).sort();
  expect(pages).toEqual(["directory/org", "documents/show?path=templates%2Ffacts.md", "mail/received/in"]);
  const them = /zebede|quux|zq@|555 0100/i;
  expect(holding(await stored(desk), them)).toEqual(
    Array(6).fill(expect.stringMatching(/^(documents|inbound_mails|organisations|search_index.*)$|\.eml$/)),
  );

  await desk.call("organisation_erase", report.remains.find(({ page }) => page.startsWith("directory")).action.input);
  const replaced = await desk.call(
    "erasure_repeat",
    report.remains.find(({ page }) => page.startsWith("mail")).action.input,
  );
  expect(remaining(replaced)).toEqual(["needs: templates/facts.md"]);
  expect(holding(await stored(desk), them)).toEqual(["documents"]);
  await desk.person("erasure_close", { id: report.id });
  expect(await desk.call("erasure_show", { id: report.id })).toMatchObject({
    state: "done",
    open: false,
    remains: [{ state: "kept" }],
  });
  expect(await desk.open("escalation")).toEqual([]);
  expect(await desk.list("profile_list")).toMatchObject([{ name: "Sample Mill" }]);
});
