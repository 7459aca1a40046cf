import { expect, test } from "vitest";
import { MAIL_CLASSES } from "../../../d1/schema/mail.ts";
import { triage } from "./triage.ts";

const WISHES = ["correction", "listing", "later", "referral"];

function outcomes({ sure = true, takenOver = false, answered = false, arranged = false }) {
  const all = MAIL_CLASSES.map((one) => ({
    one,
    ...triage({ class: one, sure, needsPerson: false }, { takenOver, answered, arranged }),
  }));
  const having = (field: "reply" | "person") => all.filter((next) => next[field]).map(({ one }) => one);
  return { reply: having("reply"), person: having("person") };
}

test("with nothing arranged, a yes or a wish never ends in silence, whatever the model says", () => {
  expect(outcomes({})).toEqual({
    reply: ["positive", "answers", "question", "correction", "listing"],
    person: ["positive", "answers", ...WISHES, "privacy", "legal", "press"],
  });
});

test("a wish that code has arranged is answered, and needs nobody else", () => {
  expect(outcomes({ arranged: true })).toEqual({
    reply: ["positive", "answers", "question", ...WISHES],
    person: ["positive", "answers", "privacy", "legal", "press"],
  });
});

test("another area can take the reply over, but not what needs a person", () => {
  expect(outcomes({ answered: true })).toEqual({ reply: [], person: [...WISHES, "privacy", "legal", "press"] });
});

test("doubt, or a thread that was taken over, leaves everything to a person", () => {
  for (const when of [{ sure: false }, { takenOver: true }])
    expect(outcomes(when)).toEqual({ reply: [], person: MAIL_CLASSES });
});

test("whoever expects more gets a person, even with a no, and even where another area replies", () => {
  const told = MAIL_CLASSES.filter(
    (one) => triage({ class: one, sure: true, needsPerson: true }, { takenOver: false, answered: true }).person,
  );
  expect(told).toEqual(MAIL_CLASSES.filter((one) => one !== "spam"));
});
