import { expect, test } from "vitest";
import { assessmentFindings } from "../guards/contract.ts";
import { lineOf, nodesOf, parseBody, spanOf, wordingOf } from "./syntax-tree.ts";

const assessments = (body: string) => nodesOf(parseBody(body), "assessment");

test.each([
  ["> [!assessment low]\n> It *may* help.\n> Do not buy it.", 2],
  ["> [!assessment low]  \n> It *may* help.\n> Do not buy it.", 2],
  ["> [!assessment low]\n>\n> It *may* help.\n> Do not buy it.", 3],
])("%j is an assessment without its first line", (body, line) => {
  const [block] = assessments(body);
  expect(block?.certainty).toBe("low");
  expect(block && wordingOf(block)).toBe("It may help.\nDo not buy it.");
  const [text] = nodesOf(parseBody(body), "text");
  expect(text && [lineOf(text), body.slice(spanOf(text).start, spanOf(text).end)]).toEqual([line, "It "]);
});

test.each([
  "> [!assessment certain]\n> Text.",
  "> [!assessment low] Text.",
  "> \\[!assessment low]\n> Text.",
  "- > [!assessment low]\n  > Text.",
  "[!assessment low]\nText.",
])("%j is no assessment, and the guard says so", (body) => {
  expect(assessments(body)).toEqual([]);
  expect(assessmentFindings(parseBody(body))).toMatchObject([{ code: "ASSESSMENT_FORMAT" }]);
});
