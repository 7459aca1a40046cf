import { expect, test } from "vitest";
import { relatedAmong } from "./related.ts";

const story = (path, category, source) => ({ path, sourceKeys: [source], meta: { category } });

test("a shared source counts before the category, and nothing else is related", () => {
  const stories = [
    story("a", "news", "s1"),
    story("b", "news", "s2"),
    story("c", "sport", "s1"),
    story("d", "art", "s3"),
  ];
  const related = relatedAmong(stories).map((one) => one.related.map(({ path }) => path).join(""));
  expect(related).toEqual(["cb", "a", "a", ""]);
});
