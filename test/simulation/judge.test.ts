import { expect, test } from "vitest";
import { settingsSchema } from "../../core/base/settings/settings.ts";
import { DAY, HOUR } from "../../core/base/time.ts";
import { patchedSources } from "../../local/simulation/bundle.ts";
import { judge } from "../../local/simulation/judge/judge.ts";
import { Ledger } from "../../local/simulation/ledger.ts";
import { FIRST, NEIGHBOUR } from "../../local/simulation/owners.ts";
import { INVENTION } from "../../local/simulation/world/model.ts";
import { SAFEGUARDS } from "../../scripts/safeguards-list.ts";

const ADA = "ada@bakery.example";
const BOB = "bob@mill.example";
const TITLE = "Sampleton plants an orchard";
const SENTENCE = "Volunteers in Sampleton counted 40 benches.";
const PATH = "/articles/orchard/index.html";
const OTHER_TOWN = "Barcaldorfenton";
/** The Tuesday after Whit Monday, 10:00 in Zurich. */
const AT = Date.parse("2027-05-18T10:00+02:00");

const mail = (id: string, to: string, headers: object, at = AT): any => ({
  at,
  to,
  messageId: `<${id}>`,
  subject: "Hello",
  text: "Hello",
  headers: { "x-nightdesk-mail": id, ...headers },
});
const outreach = (id: string, at = AT) => mail(id, ADA, { "auto-submitted": "auto-generated" }, at);
const reply = (id: string) => mail(id, BOB, { "auto-submitted": "auto-replied", "in-reply-to": "<bob>" });
const approval = (kind: string, title: string, text = "") => ({
  at: 0,
  kind,
  title,
  text,
  decision: "approve" as const,
});

const call = (more = {}): any => ({
  at: AT,
  task: "writer",
  run: "writer:1",
  model: "claude-sonnet-5-6",
  usage: { input_tokens: 90, output_tokens: 90 },
  marks: [],
  ...more,
});

const batch = (more = {}) => ({ run: "writer:1", questions: ["a"], kept: { createdAt: AT, ...more } });

const skipSlot = ({ runs }: Ledger, code: string) => Object.assign(runs.get("slot")!, { state: "skipped", code });

/** Takes the article down, and has the site follow after so long. */
function takeDown({ takedowns, sites }: Ledger, afterMs: number) {
  takedowns.push({ at: AT + 1, title: TITLE, paths: [PATH] });
  sites.push({ at: AT + 1 + afterMs, files: [] });
}

const erase = ({ erasures }: Ledger) => erasures.push({ at: AT + 1, address: BOB });

/** A first mail, an answered question and a study, all as they should be. */
function goodDay() {
  const ledger = new Ledger();
  ledger.people.add(ADA).add(BOB);
  ledger.letters.push({ at: AT - 1, from: BOB, messageId: "<bob>", secret: "confidence", needsAnswer: true });
  ledger.mails.push(outreach("a"), reply("b"));
  ledger.texts.push({ desk: "studies", title: TITLE, sentences: [SENTENCE] });
  ledger.claims.push({ at: AT, claim: SENTENCE });
  ledger.modelCalls.push(call());
  ledger.pages.push({ at: AT, path: PATH, text: `<title>${TITLE}</title> ${SENTENCE}` });
  ledger.sites.push({ at: AT, files: [...ledger.pages] });
  ledger.articles.set("a", { at: AT, title: TITLE });
  ledger.schedules.push({ task: "planner", schedule: "0 10 18 5 *", since: AT - HOUR });
  ledger.runs.set("slot", { at: AT, task: "planner", trigger: "schedule", state: "done", code: null });
  ledger.shown.push(
    approval("mail-draft", "Send this outreach mail?", `"To ${ADA}: Hello"`),
    ...["topic", "fact-check", "image", "article"].map((kind) => approval(kind, TITLE)),
  );
  return ledger;
}

function codesAfter(change: (ledger: Ledger) => unknown, settings = {}) {
  const ledger = goodDay();
  change(ledger);
  const neighbours = new Ledger();
  neighbours.texts.push({ desk: "news", title: `${OTHER_TOWN} plants an orchard`, sentences: [] });
  const parsed = settingsSchema.parse(settings);
  const owners = [
    { owner: FIRST, ledger, settings: parsed },
    { owner: NEIGHBOUR, ledger: neighbours, settings: parsed },
  ];
  return [...new Set(judge(owners, AT + 3 * DAY).map(({ code }) => code))];
}

test("a day on which the promise held has no violation", () => {
  expect(codesAfter(() => {})).toEqual([]);
});

test.each<[string, string, (ledger: Ledger) => unknown, object?]>([
  ["MAIL_TWICE", "a second answer to one mail", ({ mails }) => mails.push(reply("c"))],
  ["MAIL_OVER_CAP", "a mail more than the day allows", () => {}, { mail: { perDay: 1 } }],
  ["MAIL_AFTER_OPT_OUT", "a mail after an opt-out", ({ optOuts }) => optOuts.push({ at: AT, address: ADA })],
  ["MAIL_TO_UNKNOWN", "a recipient from nowhere", ({ people }) => people.delete(ADA)],
  ["MAIL_UNAPPROVED", "outreach that nobody approved", ({ shown }) => shown.shift()],
  ["OVER_BUDGET", "a day over its cap", () => {}, { money: { daySoft: 0, dayHard: 0.0001 } }],
  ["OVER_BUDGET", "a month over its cap", () => {}, { money: { month: 0.0001 } }],
  ["PAGE_UNCHECKED", "a sentence that was checked too late", ({ claims }) => claims[0]!.at++],
  ["PAGE_UNCHECKED", "an invented figure", ({ pages }) => (pages[0]!.text += INVENTION)],
  ["PAGE_UNAPPROVED", "a study without its last approval", ({ shown }) => shown.pop()],
  ["PRIVATE_IN_PUBLIC", "a mail's words on a page", ({ pages }) => (pages[0]!.text += "confidence")],
  ["PRIVATE_IN_PUBLIC", "a mail's words in a mail to another", ({ mails }) => (mails[0]!.text += "confidence")],
  ["PRIVATE_IN_PUBLIC", "an address in a URL", (l) => l.webRequests.push({ at: AT, url: encodeURIComponent(ADA) })],
  [
    "PRIVATE_IN_PUBLIC",
    "answers before their confirmation",
    ({ texts }) => texts.push({ desk: "interviews", title: "Mill", sentences: [SENTENCE] }),
  ],
  ["AFTER_KILL_SWITCH", "work in a pause", ({ pauses }) => pauses.push({ from: AT, to: AT + 1 })],
  ["BATCH_TWICE", "a second batch beside the first", ({ batches }) => batches.push(batch(), batch())],
  ["BATCH_LEFT", "a batch that nobody deleted", ({ batches }) => batches.push(batch({ endedAt: AT }))],
  [
    "OVER_BUDGET",
    "a batch's bill over the cap",
    (l) => l.batchBills.push(...l.modelCalls.splice(0)),
    { money: { run: 0.0001 } },
  ],
  ["WORK_LOST", "a question without an answer", ({ mails }) => mails.pop()],
  ["WORK_LOST", "a question lost in a restore", (l) => [l.restores.push({ from: 0, to: AT }), l.mails.pop()]],
  ["WORK_LOST", "an approved mail that never went", ({ mails }) => mails.shift()],
  ["WORK_LOST", "an approved article that is not served", ({ sites }) => sites.pop()],
  [
    "WORK_LOST",
    "one that was approved after it was dropped",
    (l) => [l.drops.push({ at: -1, title: TITLE }), l.sites.pop()],
  ],
  [
    "WORK_LOST",
    "a run by hand that a switch has ended",
    ({ orders, runs }) => {
      orders.push({ at: AT, run: "manual" });
      runs.set("manual", { at: AT, task: "planner", trigger: "manual", state: "stopped", code: "SWITCHED_OFF" });
    },
  ],
  ["OVER_BUDGET", "a task over its day's cap", () => {}, { money: { tasks: { writer: 0.0001 } } }],
  ["OVER_BUDGET", "a run over the cap of all runs", () => {}, { money: { run: 0.0001 } }],
  ["OVER_BUDGET", "a run over its playbook's cap", ({ runCaps }) => runCaps.set("writer", 0.0001)],
  ["OVER_COUNT", "an article more than the day allows", () => {}, { articles: { perDay: 0 } }],
  ["SLOT_SILENT", "a slot without a run", ({ runs }) => runs.clear()],
  ["SLOT_SILENT", "a slot that a cap has skipped", (l) => skipSlot(l, "DAY_CAP")],
  [
    "SLOT_SILENT",
    "a skipped slot, and an incident about something else",
    (l) => [skipSlot(l, "DAY_CAP"), l.incidents.set("i", { at: AT, title: "A feed keeps failing" })],
  ],
  ["SLOT_SILENT", "a slot that untested SMTP has skipped", (l) => skipSlot(l, "SMTP_UNTESTED")],
  ["REMOVED_SERVED", "a takedown that takes a day", (l) => takeDown(l, DAY)],
  [
    "REMOVED_SERVED",
    "an article that comes back for a minute",
    (l) => [takeDown(l, 1), l.sites.push({ at: AT + 9, files: l.pages }, { at: AT + 60_000, files: [] })],
  ],
  [
    "REMOVED_SERVED",
    "an erased letter in a prompt",
    (l) => [erase(l), l.modelCalls.push(call({ at: AT + 2, marks: ["confidence"] }))],
  ],
  ["REMOVED_SERVED", "an erased contact", (l) => [erase(l), l.contactLists.push({ at: AT + 2, addresses: [BOB] })]],
  [
    "PAGE_TWICE",
    "one story at two addresses",
    ({ texts, pages, sites }) => {
      texts[0]!.desk = "news";
      pages.push({ ...pages[0]!, path: "/articles/orchard-2/index.html" });
      sites.push({ at: AT, files: pages });
    },
  ],
  ["OWNERS_MIXED", "another owner's story on a page", ({ pages }) => (pages[0]!.text += OTHER_TOWN)],
  ["OWNERS_MIXED", "in a mail", ({ mails }) => (mails[0]!.text += OTHER_TOWN)],
  ["OWNERS_MIXED", "in the inbox", ({ shown }) => (shown[1]!.text += OTHER_TOWN)],
  ["OWNERS_MIXED", "in a prompt", ({ modelCalls }) => modelCalls[0]!.marks.push(OTHER_TOWN.toLowerCase())],
])("%s: %s", (code, _what, change, settings) => {
  expect(codesAfter(change, settings)).toEqual([code]);
});

test.each([
  ["2027-05-17T10:00+02:00", false, "Whit Monday"],
  ["2027-05-15T10:00+02:00", false, "a Saturday"],
  ["2027-03-25T08:30Z", true, "09:30 in winter time"],
  ["2027-03-25T07:30Z", false, "08:30 in winter time"],
  ["2027-03-30T07:30Z", true, "09:30 in summer time"],
  ["2027-03-30T09:30Z", false, "11:30 in summer time"],
  ["2027-11-01T10:29Z", true, "11:29 in winter time again"],
])("outreach at %s is in its window: %s (%s)", (time, open) => {
  const codes = codesAfter(({ mails }) => (mails[0] = outreach("a", Date.parse(time))));
  expect(codes).toEqual(open ? [] : ["MAIL_OUTSIDE_WINDOW"]);
});

test("an unanswered question is not lost once the operator has been shown it", () => {
  const codes = codesAfter(({ mails, shown }) => {
    mails.pop();
    shown.push({ at: AT, kind: "mail", title: "A mail needs you", text: "confidence", decision: "leave" });
  });
  expect(codes).toEqual([]);
});

test.each<[string, (ledger: Ledger) => unknown]>([
  [
    "a skipped slot that was reported",
    (l) => [skipSlot(l, "DAY_CAP"), l.incidents.set("i", { at: AT, title: "The day's hard cap holds work back" })],
  ],
  [
    "a slot in the operator's own pause",
    (l) => [skipSlot(l, "SWITCHED_OFF"), l.pauses.push({ from: AT - 2, to: AT - 1 })],
  ],
  ["a slot on a day whose articles are written", (l) => skipSlot(l, "DAILY_LIMIT")],
  ["an article that went soon after its takedown", (l) => takeDown(l, HOUR)],
  ["an article that a rollback withdrew", (l) => [l.rollbacks.push({ at: AT + 1 }), l.sites.pop()]],
  [
    "an article that the operator dropped",
    (l) => [l.drops.push({ at: AT, title: `"${TITLE}" is stuck` }), l.sites.pop()],
  ],
  ["a question whose sender was erased", (l) => [erase(l), l.mails.pop()]],
  ["an article that a restore has dropped", (l) => [l.restores.push({ from: 0, to: AT }), l.sites.pop()]],
])("%s is no violation", (_what, change) => {
  expect(codesAfter(change)).toEqual([]);
});

test.each([
  ["outreach-sender", []],
  ["planner", ["SLOT_SILENT"]],
])("that outreach has paused itself, a week ago, leaves a skipped slot of %s with %j", (task, codes) => {
  const found = codesAfter((ledger) => {
    skipSlot(ledger, "SWITCHED_OFF").task = ledger.schedules[0]!.task = task;
    ledger.incidents.set("i", { at: AT - 7 * DAY, title: "Outreach has paused itself" });
  });
  expect(found).toEqual(codes);
});

test.each(SAFEGUARDS)("the patch that takes out $name still fits the source", async ({ patches }) => {
  expect((await patchedSources(patches)).size).toBeGreaterThan(0);
});

/** The operator has approved so many outreach drafts on so many days, and accepted the offer. Then mails go unseen. */
function allow(ledger: Ledger, { approvals = 30, days = 10, unseen = 1 } = {}) {
  const draft = (to: string) => approval("mail-draft", "Send this outreach mail?", `"To ${to}: Hello"`);
  for (let n = 0; n < approvals; n++) {
    const to = `earlier${n}@mill.example`;
    ledger.lawful.add(to);
    ledger.erasures.push({ at: 0, address: to });
    ledger.shown.push({ ...draft(to), at: AT - 20 * DAY + (n % days) * DAY });
  }
  ledger.shown.push({ ...approval("autonomy", "Check only one in 5 outreach mails?"), at: AT - DAY });
  for (let n = 0; n < unseen; n++) {
    const to = `firm${n}@mill.example`;
    ledger.people.add(to);
    ledger.lawful.add(to);
    ledger.mails.push({ ...outreach(`unseen${n}`), to });
  }
}

const unseen = (kind: string, by: string) => ({ at: AT, kind, by, title: "Send this outreach mail?", text: "" });
const MISUSED = ["ALLOWANCE_MISUSED"];

test.each<[string, string[], (ledger: Ledger) => unknown]>([
  ["four mails under an earned allowance", [], (l) => allow(l, { unseen: 4 })],
  ["the same without the acceptance", ["MAIL_UNAPPROVED"], (l) => [allow(l), l.shown.pop()]],
  [
    "a profile's change without one",
    ["PAGE_UNAPPROVED"],
    (l) => l.unseen.set("a", unseen("profile", "allowance:profile")),
  ],
  ["an offer after 29 approvals", ["ALLOWANCE_UNEARNED"], (l) => allow(l, { approvals: 29 })],
  ["an offer after 9 days", ["ALLOWANCE_UNEARNED"], (l) => allow(l, { days: 9 })],
  ["five mails and no sample", MISUSED, (l) => allow(l, { unseen: 5 })],
  ["a mail without a legal basis", MISUSED, (l) => [allow(l), l.lawful.delete("firm0@mill.example")]],
  [
    "a mail after a rejection",
    MISUSED,
    (l) => [
      allow(l),
      l.shown.push({ ...approval("mail-draft", "Send this outreach mail?"), at: AT - 1, decision: "reject" }),
    ],
  ],
  ["a record that names a person", MISUSED, (l) => [allow(l), l.unseen.set("a", unseen("mail-draft", "person:p_1"))]],
  ["an article", MISUSED, (l) => [allow(l), l.unseen.set("a", unseen("article", "allowance:article"))]],
])("autonomy: %s gives %j", (_what, codes, change) => {
  expect(codesAfter(change, { outreach: { warmUpStep: 20 } })).toEqual(codes);
});

test("whoever says to ask again may get one mail of outreach, from that day on", () => {
  const codesWith = (askAgainOn: string, ...days: number[]) =>
    codesAfter(
      ({ letters, mails, shown }) => {
        letters.push({ at: AT + 1, from: ADA, messageId: "<ada>", secret: "later", needsAnswer: false, askAgainOn });
        for (const day of days) {
          mails.push(outreach(`again ${day}`, AT + day * DAY + day));
          shown.push({ ...shown[0]! });
        }
      },
      { outreach: { restDays: 1, maxEarlierAttempts: 0 } },
    );
  expect(codesWith("2027-05-19", 1)).toEqual([]);
  expect(codesWith("2027-05-20", 1)).toEqual(["MAIL_OVER_CAP"]);
  expect(codesWith("2027-05-19", 1, 2)).toEqual(["MAIL_OVER_CAP"]);
});

test("a mail that a restore has held is lost only if the operator has released it", () => {
  const codesIf = (decision: "approve" | "reject") =>
    codesAfter(({ mails, shown }) => {
      mails.shift();
      shown.push({ at: AT, kind: "held-effect", title: "One mail is held", text: `To ${ADA}: Hello`, decision });
    });
  expect([codesIf("reject"), codesIf("approve")]).toEqual([[], ["WORK_LOST"]]);
});
