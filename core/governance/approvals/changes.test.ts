import * as fc from "fast-check";
import { expect, test } from "vitest";
import { changesIn } from "./changes.ts";

const TEXT = "## Head\n\nIt rose [1]. It fell. [2] It ended.\n\nNobody knows.\n";

test.each([
  ["a word", TEXT.replace("fell", "sank"), [["It fell. [2]", "It sank. [2]", 3]]],
  ["a citation", TEXT.replace("[1]", "[3]"), [["It rose [1].", "It rose [3].", 3]]],
  ["a new paragraph", `${TEXT}\nNor cares.`, [["", "Nor cares.", 5]]],
  ["a sentence that goes", TEXT.replace(" It ended.", ""), [["It ended.", "", 3]]],
  ["a divided paragraph", TEXT.replace("[1]. ", "[1].\n\n"), [["It rose [1].", "It rose [1].\n\n", 3]]],
  [
    "two in one paragraph",
    TEXT.replace("rose", "grew").replace("ended", "stopped"),
    [["It rose [1]. … It ended.", "It grew [1]. … It stopped.", 3]],
  ],
  ["nothing", `${TEXT}\n\n`, []],
])("%s is shown by its sentence alone", (_, edited, expected) => {
  expect(changesIn(TEXT, edited).map(({ before, after, firstLine }) => [before, after, firstLine])).toEqual(expected);
});

test("no word comes or goes unshown", async () => {
  const text = fc
    .array(fc.constantFrom("ab ", "cd. ", "ef! ", "[1] ", "gh\n", "\n\n", "ij "), { maxLength: 30 })
    .map((words) => words.join(""));
  const count = (word: string, ...texts: string[]) => texts.join(" ").split(word).length;
  const holds = fc.property(text, text, (before, after) => {
    const changes = changesIn(before, after);
    for (const word of ["ab", "cd", "ef", "[1]", "gh", "ij"])
      expect(count(word, ...changes.map((one) => one.after)) - count(word, ...changes.map((one) => one.before))).toBe(
        count(word, after) - count(word, before),
      );
  });
  await fc.assert(holds, { seed: 1 });
});
