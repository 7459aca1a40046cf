import { expect, test } from "vitest";
import { writeArticle } from "../format/article-file.ts";
import { sampleArticle } from "../format/sample-article.ts";
import { checkArticle } from "./check-article.ts";

const known = { categories: ["news"], livePaths: new Set(["/articles/live/"]), siteUrl: "https://review.example" };
const [source] = sampleArticle().meta.sources;
const codes = (meta, body) => checkArticle(writeArticle(sampleArticle(meta, body)), known).map(({ code }) => code);

test("a sound article has no findings", () => {
  const body =
    "## Hours\n\nOpen [1], [as said](/articles/live#top) [here](https://other.example).\n\n```\n# <b> [9]\n```";
  expect(codes({}, body)).toEqual([]);
});

test.each([
  ["FIELD_MISSING", { keyword: undefined }],
  ["FIELD_INVALID", { published: "yesterday" }],
  ["FIELD_UNKNOWN", { updatd: "2027-03-02" }],
  ["SLUG_FORMAT", { slug: "../up" }],
  ["DESCRIPTION_LENGTH", { description: "x".repeat(49) }],
  ["DESCRIPTION_LENGTH", { description: "x".repeat(161) }],
  ["UNKNOWN_CATEGORY", { category: "sport" }],
  ["CITATION_UNRESOLVED", { title: "Open [@s_0123456789ab]" }],
  ["SOURCE_INCOMPLETE", { sources: [{ ...source, url: undefined }] }],
  ["SOURCE_INCOMPLETE", { sources: [{ ...source, url: "javascript:x" }] }],
  ["SOURCE_INCOMPLETE", { sources: [{ ...source, url: "https://user:word@library.example/" }] }],
  ["SOURCE_NOT_CITED", { sources: [source, { ...source, n: 2, id: "b" }] }],
])("%s: %j", (code, meta) => {
  expect(codes(meta)).toEqual([code]);
});

test("sources must exist, be distinct and count without gaps", () => {
  expect(codes({ sources: [] }, "Text.")).toEqual(["NO_SOURCES"]);
  expect(codes({ sources: [source, { ...source, n: 2 }] }, "A [1][2].")).toEqual(["SOURCE_REPEATED"]);
  expect(codes({ sources: [source, { ...source, n: 3, id: "c" }] }, "A [1][3].")).toEqual(["CITATION_GAP"]);
});

test.each([
  ["H1_IN_BODY", "> Title\n> ==="],
  ["RAW_HTML", "<!-- note -->"],
  ["CITATION_WITHOUT_SOURCE", "More [2]."],
  ["CITATION_UNRESOLVED", "More [@a, p. 3]."],
  ["CITATION_UNRESOLVED", "More [@a](see there)."],
  ["CITATION_UNRESOLVED", "More (@s_0123456789ab)."],
  ["CITATION_REDEFINED", "[1]: https://other.example"],
  ["SCRIPT_URL", "[a](JaVaScRiPt:x)"],
  ["SCRIPT_URL", "[a](&#106;ava&Tab;script&colon;x)"],
  ["SCRIPT_URL", "<vbscript:x>"],
  ["SCRIPT_URL", "![a][r]\n\n[r]: < data:image/png,x>"],
  ["UNSUPPORTED_URL", "[a](file:///notes)"],
  ["UNSUPPORTED_URL", "[a](https://review.example@other.example/)"],
  ["FOREIGN_IMAGE", "![a](//other.example/a.png)"],
  ["RELATIVE_LINK", "[a](../live/)"],
  ["DEAD_LINK", "[a](/articles/draft/)"],
  ["DEAD_LINK", "[a](http://WWW.review.example./articles/draft)"],
  ["EMPTY_LINK", "[](/articles/live/)"],
  ["BODY_TOO_LARGE", "word ".repeat(20_001)],
  ["BODY_TOO_LARGE", "> a\n\n".repeat(1_001)],
  ["BODY_TOO_LARGE", `${"|a".repeat(42)}\n${"|-".repeat(42)}`],
  ["NESTED_TOO_DEEP", `${"> - ".repeat(5_000)}a`],
  ["NESTED_TOO_DEEP", `${"*a **a ".repeat(5_000)}b${" a** a*".repeat(5_000)}`],
])("%s in the body (%#)", (code, markdown) => {
  expect(codes({}, `Open [1].\n\n${markdown}`)).toEqual([code]);
});

test.each([
  ["missing", "Text.\n\n\n\n# Title\n<hr>", ["FRONT_MATTER_MISSING", 1]],
  ["broken", "---\nslug: a\ntitle: a: b\n---\n# Title\n<hr>", ["FRONT_MATTER_INVALID", 3]],
  ["using an unknown alias", "---\nslug: a\ntitle: *b\n---\n# Title\n<hr>", ["FRONT_MATTER_INVALID", 3]],
])("with the front matter %s, the body is still checked, by file lines", (_, text, first) => {
  expect(checkArticle(text).map(({ code, line }) => [code, line])).toEqual([first, ["H1_IN_BODY", 5], ["RAW_HTML", 6]]);
});

test("without an inventory, links are not judged dead", () => {
  expect(checkArticle(writeArticle(sampleArticle({}, "[Open](/anywhere/) [1].")))).toEqual([]);
});
