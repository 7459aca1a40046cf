import * as fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { jsonSchemaOf } from "../../../core/base/shapes.ts";
import { fieldAt, textOf, valueOf, withPlainLineEnds, withValue } from "./fields.ts";

const input = z.object({
  text: z.string(),
  note: z.string().optional(),
  count: z.int().default(3),
  year: z.number().nullable(),
  flag: z.boolean().default(true),
  tags: z.array(z.string()),
  changes: z.array(z.object({ path: z.string(), body: z.string() })),
  caps: z.record(z.string(), z.number()),
  website: z.url().optional(),
  anything: z.object({}),
});
const schema = jsonSchemaOf(input, "input");
const typed = (path: string, text: string, shown = {}) =>
  valueOf(fieldAt(schema, path), shown, withPlainLineEnds(text));
const asSent = (text: string) => text.replaceAll("\n", "\r\n");

test("a value that is shown in a form and sent back by a browser is the same value", async () => {
  const word = fc.stringMatching(/^[a-zé"<]{1,8}$/);
  const values = fc.record({
    text: fc.array(fc.oneof(word, fc.constant(""))).map((lines) => lines.join("\n")),
    count: fc.integer(),
    year: fc.option(fc.integer().map((n) => n / 4)),
    flag: fc.boolean(),
    tags: fc.array(word),
    changes: fc.array(fc.record({ path: word, body: fc.string() })),
    caps: fc.dictionary(word, fc.integer(), { noNullPrototype: true }),
  });
  const comesBack = fc.property(values, (all) => {
    for (const [path, value] of Object.entries(all))
      expect(typed(path, asSent(textOf(fieldAt(schema, path), value)))).toEqual(value);
  });
  await fc.assert(comesBack, { seed: 1 });
});

test("an empty field leaves the default, unless a person emptied it", () => {
  expect(typed("count", "")).toBeUndefined();
  expect(typed("note", "")).toBeUndefined();
  expect(typed("note", "", { was: "Old" })).toBe("");
});

test("other line ends alone are no edit", () => {
  const shown = { onlyIfChanged: true, was: "one\ntwo\n" };
  expect(typed("note", "one\r\ntwo\r\n", shown)).toBeUndefined();
  expect(typed("note", "one\r\nthree\r\n", shown)).toBe("one\nthree\n");
});

test("broken JSON, and two rows of one name, are refused", () => {
  expect(typed("anything", "[{")).toMatchObject({ code: "INVALID_INPUT" });
  expect(typed("caps", '[["a","1"],["a","2"]]')).toMatchObject({ message: "give each row a name of its own" });
});

test.each([
  ["bakery.example", "https://bakery.example"],
  [" www.bäckerei.example/brot?x=1 ", "https://www.bäckerei.example/brot?x=1"],
  ["http://bakery.example", "http://bakery.example"],
  ["javascript:alert(1)", "javascript:alert(1)"],
  ["a bakery", "a bakery"],
])("the web address %j is taken as %j", (text, value) => {
  expect(typed("website", text)).toBe(value);
});

test("a path reaches into fixed input, and only where the schema has a field", () => {
  expect(withValue({ changes: [{ path: "a" }] }, ["changes", "0", "body"], "b")).toEqual({
    changes: [{ path: "a", body: "b" }],
  });
  expect(fieldAt(schema, "changes.0.body")?.kind).toBe("text");
  for (const path of ["__proto__", "constructor", "text.length", "changes.x"])
    expect(fieldAt(schema, path)).toBeUndefined();
});
