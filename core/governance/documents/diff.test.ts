import { expect, test } from "vitest";
import { diffOf } from "./save.ts";

test("a change too large to compare line by line shows both texts whole", () => {
  const lines = Array.from({ length: 1200 }, (_, n) => `${n}`);
  const shown = diffOf(lines.join("\n"), lines.toReversed().join("\n")).split("\n");

  expect(shown).toEqual([...lines.map((line) => `-${line}`), ...lines.toReversed().map((line) => `+${line}`)]);
});
