import * as fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { overlongTexts, withTexts } from "./overlong.ts";

const schema = z.object({ title: z.string().max(5), items: z.array(z.object({ note: z.string().max(3).nullable() })) });

test("exactly the texts that are too long are replaced", () => {
  const item = fc.record({ note: fc.option(fc.string({ maxLength: 6 })) });
  const answers = fc.record({ title: fc.string({ maxLength: 10 }), items: fc.array(item) });
  const property = fc.property(answers, (answer) => {
    const overlong = overlongTexts(answer, schema);
    const cut = overlong.map(({ text, limit }) => text.slice(0, limit));
    expect(withTexts(answer, overlong, cut)).toEqual({
      title: answer.title.slice(0, 5),
      items: answer.items.map(({ note }) => ({ note: note?.slice(0, 3) ?? null })),
    });
  });
  return fc.assert(property, { seed: 1 });
});

test("an answer with another fault is not worth shortening", () => {
  expect(overlongTexts({ title: "much too long" }, schema)).toEqual([]);
});
