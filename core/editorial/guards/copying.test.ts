import { expect, test } from "vitest";
import { assembleDraft } from "../../../local/rehearsal/assemble-draft.ts";
import { copyFindings } from "./copying.ts";

const THINGS = ["towels", "sheets", "shirts", "socks", "aprons", "gloves", "scarves", "napkins"];
const SENTENCES = THINGS.map((thing) => `In the sample laundry the ${thing} were dry before the ${thing} on hooks.`);
const codes = (body: string, sources = [SENTENCES.join(" ")]) => copyFindings(body, sources).map(({ code }) => code);

test("a source's sentences are a copy in any order, markup or typography, and from several sources", () => {
  expect(codes(SENTENCES.toReversed().join(" [1] "))).toEqual(["COPIED"]);
  expect(codes(`Here is the news.\n\n> **${SENTENCES.join("** *").toUpperCase()}*`)).toEqual(["COPIED"]);
  expect(
    codes(
      SENTENCES.join(" "),
      SENTENCES.map((one) => one.replace("laundry", "laun-\ndry")),
    ),
  ).toEqual(["COPIED"]);
});

test("own words with a quotation are none, and nor is a short extract", () => {
  const retold = THINGS.map((thing) => `Hooks kept ${thing} damp for longer.`);
  expect(codes([...retold, ...SENTENCES.slice(0, 5)].join(" "))).toEqual([]);
  expect(codes(SENTENCES.slice(0, 3).join(" "))).toEqual([]);
});

test("the rehearsal, which can only copy, takes no more than the guard allows", () => {
  const text = Array.from(
    { length: 9 },
    (_, n) => `Day ${n} ${SENTENCES.slice(0, 4).join(" ").replaceAll(". In", ", and in")}`,
  ).join(" ");
  const { body } = assembleDraft({ id: "s_1", title: "Laundry", text }, "news");
  expect([codes(text, [text]), codes(body, [text])]).toEqual([["COPIED"], []]);
});
