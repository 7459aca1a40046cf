import { expect, test } from "vitest";
import { proseFaults } from "./prose.ts";
import { isFaithful } from "./translate.ts";

const work = {
  figures: { runs: 12, cost: 1.35, visitors: null },
  failures: [{ times: 3, lastReason: "HTTP 529" }],
  overdue: [{ title: "A mail" }, { title: "A draft" }],
  achieved: [{ task: "inbound-handler", results: ["Answered 7 mails."] }],
};

test.each([
  ["12 runs cost CHF 1.35, and three failed.", "en", []],
  ["12 Läufe kosteten 1,35 Franken.", "de", []],
  ["Two items are overdue, and seven mails were answered.", "en", []],
  ["Zwei Dinge sind überfällig.", "de", []],
  ["Four items are overdue.", "en", [/four is not among/i]],
  ["There were 15 runs in all.", "en", [/15 is not among/]],
  ["It failed 529 times.", "en", [/529 is not among/]],
  ["See https://elsewhere.example for more.", "en", [/link/]],
  ["I will mend it by Friday.", "en", [/deadline/]],
])("%s", (text, language, faults) => {
  expect(proseFaults(text, language, work, "2027-02-02")).toEqual(faults.map((fault) => expect.stringMatching(fault)));
});

test.each([
  ["Articles (2, up to 3 days old): The ferry", "Artikel (2, bis zu 3 Tage alt): Die Fähre", true],
  ["Articles (2): The ferry", "Artikel (5): Die Fähre", false],
  ["Articles (2): The ferry", "Artikel: Die Fähre", false],
  ["It cannot be read.", "Nicht lesbar, siehe https://elsewhere.example", false],
  ["https://sample.example/a is down.", "Nicht erreichbar: https://sample.example/a.", true],
  ["It cannot be read.", "", false],
])("a translation keeps numbers and addresses: %s → %s", (line, translated, faithful) => {
  expect(isFaithful(line, translated)).toBe(faithful);
});
