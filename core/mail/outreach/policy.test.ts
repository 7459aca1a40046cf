import * as fc from "fast-check";
import { expect, test } from "vitest";
import { settingsSchema } from "../../base/settings/settings.ts";
import { after, DAY } from "../../base/time.ts";
import { basisIsAllowed, outreachRefusal, reasonToPause, warmedUpCap } from "./policy.ts";

const { outreach } = settingsSchema.parse({});
const now = new Date("2027-02-02T09:00:00Z");

test("a contact is due after more than 4 days, with at most 3 earlier attempts and no reply", async () => {
  const days = fc.integer({ min: 0, max: 9 });
  const property = fc.property(days, days, fc.boolean(), (attempts, daysAgo, replied) => {
    const contact = { attempts, lastMailAt: after(now, -daysAgo * DAY), repliedAt: replied ? now : null };
    expect(outreachRefusal(contact, outreach, now) === undefined).toBe(attempts <= 3 && daysAgo > 4 && !replied);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("the cap grows by 5 a week, from 5 to 20", () => {
  const days = ["2027-03-22", "2027-03-28", "2027-03-29", "2027-04-05", "2027-04-12", "2028-01-01"];
  expect(days.map((day) => warmedUpCap(outreach, "2027-03-22", day))).toEqual([5, 5, 10, 15, 20, 20]);
});

test("a basis is allowed for one country at a time", () => {
  const policy = { ...outreach, allowed: ["CH:editorial"] };
  expect(basisIsAllowed({ basis: "editorial", country: "CH" }, policy)).toBe(true);
  expect(basisIsAllowed({ basis: "editorial", country: null }, policy)).toBe(false);
  expect(basisIsAllowed({ basis: null, country: "CH" }, policy)).toBe(false);
  expect(basisIsAllowed({ basis: "customer", country: null }, outreach)).toBe(true);
});

test("the bounce rate counts from 300 mails on, and above 3%", () => {
  const pauses = (sentInWeek: number, bouncedInWeek: number) =>
    reasonToPause({ sentInWeek, bouncedInWeek, complaint: false, hardInLastFifty: 2 }) !== undefined;
  expect([pauses(299, 100), pauses(300, 9), pauses(300, 10)]).toEqual([false, false, true]);
});
