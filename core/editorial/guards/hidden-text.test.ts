import { expect, test } from "vitest";
import { parseBody } from "../format/syntax-tree.ts";
import { hiddenTexts } from "./hidden-text.ts";

const found = (body: string) => hiddenTexts(parseBody(body), "https://review.example").map(({ text }) => text);

test.each([
  "```340 dead\ncode\n```",
  "[340 dead]: /articles/a/",
  "[a](/articles/a/?340-dead)",
  "[a](/articles/a/#340-dead)",
  "[a](https://review.example/340-dead/../articles/a/)",
])("%j hides words", (body) => {
  expect(found(body)).toEqual([expect.stringMatching(/340.dead/)]);
});

test("plain links and code hide none", () => {
  expect(found("[a](/articles/a) [b](https://review.example/b/) [c](https://other.example/?c)\n\n```\nd\n```")).toEqual(
    [],
  );
});
