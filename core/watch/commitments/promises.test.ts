import * as fc from "fast-check";
import { expect, test } from "vitest";
import { promisesIn } from "./promises.ts";

const TUESDAY = "2027-02-02";

test.each([
  ["We will send it tomorrow.", "2027-02-03"],
  ["Thanks!\r\nI'll get back to you by\r\nFriday. Bye.", "2027-02-05"],
  ["We will reply by Tuesday.", "2027-02-09"],
  ["A person will follow up within 5 working days.", "2027-02-09"],
  ["You will hear from us in two weeks.", "2027-02-16"],
  ["We will publish it on Monday, 1 March.", "2027-03-01"],
  ["We will write again by January 15th.", "2028-01-15"],
  ["We will look at it next week.", "2027-02-14"],
  ["Wir melden uns bis am 12. Februar bei Ihnen.", "2027-02-12"],
  ["Bis 5.2.2027 senden wir Ihnen den Entwurf.", "2027-02-05"],
  ["Sie erhalten innert drei Tagen eine Antwort.", "2027-02-05"],
  ["We will send the draft by March 5. If you have questions, write.", "2027-03-05"],
  ["We will reply by 2027-02-05. If not, write.", "2027-02-05"],
  ["Wir senden die 2. Fassung bis Freitag.", "2027-02-05"],
  ["Next:\n- We will send it by Friday\n- If you like, call us", "2027-02-05"],
  ["Thank you for your mail of 28 January; we will reply by Friday.", "2027-02-05"],
  ["Danke für Ihre Nachricht vom 28.1.2027, wir melden uns bis Freitag.", "2027-02-05"],
  ["Thanks for writing on Monday, we will reply tomorrow.", "2027-02-03"],
  ["We will reply by Friday about the study of 3 May.", "2027-02-05"],
  ["By Friday, we will have it ready.", "2027-02-05"],
  ["We will send it in the week of 1 March.", "2027-03-01"],
  ["We will look at your mail of Monday, 1 February.", undefined],
  ["Wir prüfen Ihre Nachricht vom 28. Januar.", undefined],
  ["Please answer by Friday.", undefined],
  ["A person will follow up.", undefined],
  ["If you do not answer by Friday, we will close this.", undefined],
  ["Guten Morgen, wir melden uns.", undefined],
  ["We will reply by 30 February.", undefined],
  ["We will check the article of 2026-05-01.", undefined],
])("%s", (text, dueOn) => {
  expect(promisesIn(text, TUESDAY).map((promise) => promise.dueOn)).toEqual(dueOn ? [dueOn] : []);
});

test("whatever is written, a deadline is a real day and not in the past", async () => {
  const words = fc.constantFrom(
    "by",
    "within",
    "in",
    "days",
    "weeks",
    "working",
    "May",
    "31",
    "0",
    "999",
    "1.",
    "13.",
    "2027",
    "Friday",
    "a",
  );
  await fc.assert(
    fc.property(fc.array(words, { maxLength: 8 }), (some) =>
      promisesIn(`We will answer ${some.join(" ")}`, TUESDAY).every(
        ({ dueOn }) => dueOn >= TUESDAY && new Date(dueOn).toISOString().startsWith(dueOn),
      ),
    ),
    { seed: 7, numRuns: 500 },
  );
});
