import { expect, test } from "vitest";
import { loosened } from "../core/base/settings/loosening.ts";
import { settingsSchema } from "../core/base/settings/settings.ts";
import { documentSetRefusal } from "../core/governance/documents/check.ts";
import { playbookDocument } from "../core/runs/playbooks/check.ts";
import { doubtfulSettings } from "../core/runs/settings-warnings.ts";
import { areas } from "../workers/areas.ts";
import { playbook } from "./support/sessions.ts";

const inbox = { operations: [{ name: "inbox_read", callers: ["agent"], reach: "private" }] } as any;
const faultIn = (path: string, body: string) => documentSetRefusal([...areas, inbox], new Map([[path, body]]))?.message;

test.each([
  ["no front matter", "Just prose.", /:1: .*front matter/],
  ["a mistyped model", playbook({ model: "claude-sonet-5-6" }), /:4: model: .*no price.*claude-sonnet-5-6/],
  [
    "an operator's operation as a tool",
    playbook({ tools: ["web_read", "switch_on"] }),
    /:7: tools.1: switch_on is not a tool/,
  ],
  ["a missing rule", playbook({ rules: ["nothing"] }), /:6: .*rules\/nothing.md does not exist/],
  ["a bad schedule", playbook({ schedule: "8am" }), /:5: schedule: .*cron/],
  ["an unquoted schedule", playbook().replace("work:", "schedule: */5 * * * *\nwork:"), /:3: .*quote/],
  ["a missing field", playbook().replace(/model.*\n/, ""), /:1: model: is missing/],
  ["too many minutes", playbook({ limits: { minutes: 60 } }), /:6: limits.minutes/],
  ["an unknown figure", `${playbook()}Write {{articles.perWeek}}.`, /:7: .*names no setting/],
  ["private data and the web", playbook({ tools: ["inbox_read", "web_read"] }), /:5: .*Split/],
  ["private data and search", playbook({ tools: ["inbox_read"], limits: { searches: 1 } }), /:5: .*web search/],
])("a playbook with %s is refused with line and cure", (_, body, message) => {
  expect(faultIn("playbooks/job.md", body)).toMatch(message);
});

test.each([
  ["timeZone: Zürich", /:1: timeZone: .*Europe\/Zurich/],
  ["money:\n  dayHard: fifty", /:2: money.dayHard/],
  ["money:\n\tdayHard: 5", /:2: .*spaces/],
  ["language: en\nlanguage: de", /:2: /],
  ["site:\n  url: https://example.org/blog", /:2: site.url: .*path/],
  ["prices:\n  mine: { input: 0, output: 1, cacheWrite: 1, cacheRead: 1 }", /:2: prices.mine.input/],
])("the settings %j are refused at their line", (body, message) => {
  expect(faultIn("settings.yaml", body)).toMatch(message);
});

test.each([
  [{ money: { currency: "USD", perDollar: 1, tasks: { job: 1 } } }, []],
  [{ money: { currency: "USD" } }, ["a dollar costs USD 0.85"]],
  [{ money: { currency: "JPY" } }, ["a dollar costs JPY 0.85"]],
  [{ money: { dayHard: 20 } }, ["without an alert"]],
  [{ money: { tasks: { jobb: 1 } } }, ["money.tasks.jobb names no task"]],
  [{ articles: { translationModel: "haiku" } }, ["has no price"]],
  [{ site: { blocks: [{ text: "No advice.", desks: ["study"], categories: ["news", "sport"] }] } }, ["study", "sport"]],
])("the settings %j are saved with the warnings %j", (own, warnings) => {
  const set = { bodies: new Map([["playbooks/job.md", playbook()]]), settings: settingsSchema.parse(own) };
  expect(doubtfulSettings.warnings?.({ ports: { areas } }, "settings.yaml", set)).toEqual(
    warnings.map((words) => expect.stringContaining(words)),
  );
});

test.each([
  [{ money: { dayHard: 10 }, site: { colours: { accent: "#1a5fb4" } }, articles: { perDay: 1 } }, []],
  [{ site: { name: "Another" } }, ["site.name"]],
  [{ money: { dayHard: 51, month: 1 } }, ["money.dayHard"]],
  [{ money: { perDollar: 0.01 } }, ["money.perDollar"]],
  [{ money: { tasks: { job: 40 } } }, ["money.tasks"]],
  [{ prices: { "claude-opus-5-6": { input: 0.1, output: 0.1, cacheWrite: 0.1, cacheRead: 0.1 } } }, ["prices"]],
  [{ timeZone: "Pacific/Auckland" }, ["timeZone"]],
  [{ notifications: { ntfy: { topic: "elsewhere" } } }, ["notifications.ntfy.topic"]],
])("%j loosens %j", (change, fields) => {
  expect(loosened(settingsSchema, settingsSchema.parse({}), settingsSchema.parse(change))).toEqual(fields);
});

test("a playbook loosens by a new tool or a higher limit, and by being new", () => {
  const before = playbook({ tools: ["web_read", "source_read"] });
  expect(
    playbookDocument.loosens?.(before, `${playbook({ tools: ["web_read"], limits: { turns: 5 } })}More words.`),
  ).toEqual([]);
  expect(playbookDocument.loosens?.(before, playbook({ tools: ["learning_add"], limits: { cost: 4 } }))).toEqual([
    "tools",
    "limits.cost",
  ]);
  expect(playbookDocument.loosens?.(undefined, before)).toHaveLength(1);
});
