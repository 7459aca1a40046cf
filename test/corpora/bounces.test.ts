import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readMail } from "../../core/mail/reading/read-mail.ts";
import { dataFile, expectedOf } from "./data.ts";

const cases = await Promise.all(
  expectedOf("bounces").map(async (label) => ({
    label,
    mail: await readMail(readFileSync(dataFile("bounces", label.file))),
  })),
);

function shareOf(name, some, holds) {
  const count = some.filter(holds).length;
  console.info(`${name}: ${count} of ${some.length}`);
  return count / some.length;
}

test("at least 98% are of the right kind", () => {
  expect(shareOf("right kind", cases, ({ label, mail }) => mail.kind === label.kind)).toBeGreaterThanOrEqual(0.98);
});

test("at least 90% of the dead addresses are recognised", () => {
  const dead = cases.filter(({ label }) => label.hard === true);
  expect(shareOf("dead and recognised", dead, ({ mail }) => mail.hard)).toBeGreaterThanOrEqual(0.9);
});

test("at least 97% of the dead addresses end outreach, whatever their wording", () => {
  const dead = cases.filter(({ label }) => label.hard === true);
  const ends = ({ mail }) => mail.hard || mail.permanent;
  expect(shareOf("dead, and outreach ends", dead, ends)).toBeGreaterThanOrEqual(0.97);
  shareOf(
    "not dead, and outreach ends",
    cases.filter(({ label }) => label.hard === false),
    ends,
  );
});

test("at most 3% of the other bounces are taken for dead", () => {
  const others = cases.filter(({ label }) => label.hard === false);
  expect(shareOf("taken for dead", others, ({ mail }) => mail.hard)).toBeLessThanOrEqual(0.03);
});

test("at least 97% name the recipients that failed", () => {
  const known = cases.filter(({ label }) => label.kind === "bounce" && label.failed_recipients);
  const agrees = ({ label, mail }) =>
    new Set(label.failed_recipients).symmetricDifference(new Set(mail.recipients)).size === 0;
  expect(shareOf("right recipients", known, agrees)).toBeGreaterThanOrEqual(0.97);
});

test("no person's mail is taken for a machine's", () => {
  expect(cases.filter(({ label }) => label.kind === "human").map(({ mail }) => mail.kind)).toEqual(["human", "human"]);
});
