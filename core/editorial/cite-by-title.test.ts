import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { Context } from "../base/context.ts";
import { citeByTitles, withSourceIds } from "./cite-by-title.ts";

const library = (...rows: object[]) => ({ store: { pick: async () => rows } }) as unknown as Context;

test("a text that cites by title cites the same sources again, whatever their titles", async () => {
  const words = fc.constantFrom("Linen", "linen,", "and", "[dry]", "a|b", "@home", "Wäsche:", "?", "3.5");
  const title = fc.array(words, { minLength: 1, maxLength: 7 }).map((some) => some.join(" "));
  const holds = fc.asyncProperty(fc.array(title, { minLength: 1, maxLength: 5 }), async (titles) => {
    const cited = titles.map((title, n) => ({ id: `s_${n}`, title }));
    const body = cited.map(({ id }) => `It dried [@${id}].`).join(" ");
    expect(await withSourceIds(library(), citeByTitles(body, cited), cited)).toEqual({ body, unknown: [] });
  });
  await fc.assert(holds, { seed: 1 });
});

test("a title is looked for in the library, and has to lead to one source", async () => {
  const ctx = library({ id: "s_1", title: "Linen, dried" }, { id: "s_2", title: "Linen washed" });
  expect((await withSourceIds(ctx, "So [@linen, dried; @s_9] `[@Linen]`.", [])).body).toBe(
    "So [@s_1; @s_9] `[@Linen]`.",
  );
  expect((await withSourceIds(ctx, "So [@Linen] [@Lin].", [])).unknown.map(({ message }) => message)).toEqual([
    "2 sources have a title that begins with “Linen”. Give more of it, or its id.",
    "No source has a title that begins with “Lin”.",
  ]);
});
