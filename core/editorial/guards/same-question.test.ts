import { expect, test } from "vitest";
import { sameQuestion } from "./same-question.ts";

test.each([
  ["Does green tea lower blood pressure?", "Green tea and blood pressure: what the studies say"],
  ["Do heated rails help with drying towels?", "Drying a towel on a heated rail"],
  ["Green tea's effect on the eyes", "Is green tea good for your eyes?"],
  ["Is running good for allergies?", "A run against an allergy"],
  ["Senkt grüner Tee den Blutdruck?", "Grüntee gegen Blutdruck"],
  ["Hilft Ingwer bei Übelkeit?", "Was bringt Ingwer gegen Uebelkeit wirklich?"],
])("%s is the same question as %s", (one, other) => {
  expect([sameQuestion(one, other), sameQuestion(other, one)]).toEqual([true, true]);
});

test.each([
  ["Does green tea lower blood pressure?", "Does black tea lower blood pressure?"],
  ["Does green tea lower blood pressure?", "Does green tea lower blood pressure in children?"],
  ["Does green tea lower blood pressure?", "Does green tea help tired eyes?"],
  ["Does green tea work?", "Side effects of green tea"],
  ["Vitamin D und Knochen", "Vitamin K und Knochen"],
  ["Omega 3 for the heart", "Omega 6 for the heart"],
  ["Grüntee und Blutdruck", "Grüntee und Blutzucker"],
  ["What do the studies say?", "What does research show?"],
])("%s is another question than %s", (one, other) => {
  expect([sameQuestion(one, other), sameQuestion(other, one)]).toEqual([false, false]);
});
