import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { nodesOf, parseBody, wordingOf } from "../editorial/format/syntax-tree.ts";
import { isOurs, markdownFile } from "../publish/targets/git/files.ts";
import { asText, referenceLine, withoutTemplates } from "./plain-markdown.ts";

const SEED = { seed: 9, numRuns: 400 };
const tricky = fc.string({
  unit: fc.constantFrom(..."{}%:`\\<>&*_[]()!#|~\"' a\n".split(""), "{{", "{%", "&amp;", "---"),
});
const source = { n: 1, id: "s", title: "A study", url: "https://example.org/a_(b)?c&copy=1", retrieved: "2027-01-01" };

test("no text can open a template tag, and outside code a reader sees no difference", async () => {
  await fc.assert(
    fc.property(tricky, (text) => {
      const safe = withoutTemplates(text);
      expect(safe).not.toMatch(/\{[{%:]/);
      if (nodesOf(parseBody(text), "html", "link", "definition").length === 0 && !/[*_]/.test(text))
        expect(wordingOf(parseBody(safe)).replaceAll("\u2060", "")).toBe(wordingOf(parseBody(text)));
    }),
    SEED,
  );
});

test("a source's title stays text, and its address stays whole", async () => {
  await fc.assert(
    fc.property(tricky, (title) => {
      const tree = parseBody(referenceLine({ ...source, title: `a${title}a` }));
      expect(wordingOf(tree)).toBe(`a${title}a`.replace(/\s+/g, " "));
      expect(nodesOf(tree, "link", "html", "image").map((node) => "url" in node && decodeURI(node.url))).toEqual([
        source.url,
      ]);
    }),
    SEED,
  );
  expect(asText("<script>")).not.toContain("<");
});

test("front matter gives any title back, in YAML 1.1 and 1.2 alike", async () => {
  const page = {
    slug: "a",
    description: "",
    keyword: "",
    language: "en",
    published: "2027-01-01T08:00:00Z",
    markdown: "Text",
    html: "",
  };
  await fc.assert(
    fc.property(fc.oneof(tricky, fc.constantFrom("No", "1e3", "0o7", "2027-01-01", "null")), (title) => {
      const file = markdownFile("hugo", "/articles/a/", { ...page, title, category: { slug: "news", name: "News" } });
      for (const version of ["1.1", "1.2"] as const)
        expect(parse(file.split(/^---$/m)[1], { version }).title).toBe(title);
      expect(isOurs(file)).toBe(true);
    }),
    SEED,
  );
});
