import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { isEditable, withYamlChanges, type YamlChange } from "./yaml-edit.ts";

const SHIPPED = readFileSync(new URL("../../settings.yaml", import.meta.url), "utf8");
const ANNOTATED = `# Ours.
site: # Of the site.
  # Chosen in May.
  name: "Desk" # Short.
  categories:
    # The first.
    - { slug: news, name: News } # Daily.
    # The second.
    - { slug: more, name: More }
money:
  month: 600 # Agreed.
  tasks: { extractor: 4 } # Papers.
# The end.
`;

const commentsOf = (text: string) => (text.match(/# .*/g) ?? []).sort();

test("a changed value changes its line and no other", () => {
  expect(withYamlChanges(SHIPPED, [[["money", "month"], 300]])).toBe(SHIPPED.replace("month: 600", "month: 300"));
  expect(withYamlChanges(ANNOTATED, [[["site", "name"], "New"]])).toContain('  name: "New" # Short.\n');
});

test.each([SHIPPED, ANNOTATED, "", "# Only a comment.\n"])(
  "any changes are read back as given, and keep every comment",
  async (text) => {
    const words = fc.oneof(
      fc.string().filter((one) => !one.includes("#")),
      fc.constantFrom("true", "07:30", "1984", "a\nb: c\n", "{ a }", "[ b ]"),
    );
    const change = (path: string, value: fc.Arbitrary<unknown>) =>
      fc.tuple(fc.constant(path.split(".")), fc.option(value, { freq: 3 }));
    const plain = { noNullPrototype: true };
    const changes = fc.uniqueArray(
      fc.oneof(
        change("language", words),
        change("site.name", words),
        change("site.visitors.plausible", words),
        change("site.categories", fc.array(fc.record({ slug: words, name: words }, plain), { maxLength: 3 })),
        change("money.month", fc.integer()),
        change("money.tasks", fc.dictionary(fc.constantFrom("extractor", "a.b", "@c:d"), fc.nat(), plain)),
        change("articles.forbiddenPhrases", fc.array(words, { maxLength: 3 })),
      ),
      { selector: ([path]) => path.join(), minLength: 1 },
    );
    const holds = fc.property(changes, (all: YamlChange[]) => {
      const after = withYamlChanges(text, all);
      for (const [path, value] of all)
        expect(path.reduce((part, key) => part?.[key], parse(after)) ?? null).toEqual(value);
      expect(commentsOf(after)).toEqual(commentsOf(text));
      expect(parse(after)?.desks).toEqual(parse(text)?.desks);
    });
    await fc.assert(holds, { seed: 1, numRuns: 60 });
  },
);

test("a value that an anchor shares, and a file that cannot be read, are left to the editor", () => {
  const shared = "desks:\n  news: &same { words: 400 }\n  interviews: *same\n  studies: { words: 900 }\n";
  const editable = (desk: string) => isEditable(shared, ["desks", desk, "words"]);
  expect(["news", "interviews", "studies"].map(editable)).toEqual([false, false, true]);
  expect(isEditable("a: [", ["b"])).toBe(false);
});
