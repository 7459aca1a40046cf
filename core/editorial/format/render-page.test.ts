import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { plainBody } from "../../transfer/plain-statements.ts";
import { splitClaims } from "../claims/split.ts";
import type { Article } from "./article-file.ts";
import type { Reference } from "./front-matter.ts";
import { renderPage } from "./render-page.ts";
import { sampleArticle } from "./sample-article.ts";
import { parseBody } from "./syntax-tree.ts";

const source = (n: number, more = {}): Reference => ({
  n,
  id: `s${n}`,
  title: "Placebo",
  retrieved: "2027-01-01",
  ...more,
});
const sources = [
  source(1, { url: "https://one.example/" }),
  source(2, { term: { definition: "A dummy treatment.", forms: ["placebos"] } }),
  source(3, { file: "three.pdf" }),
];

/** An article as clearance leaves it, in which the claims that `overrules` picks were overruled. */
function cleared(body: string, overrules = (_text: string) => false): Article {
  const evidence = splitClaims(sampleArticle({}, body))
    .filter(({ markers, text }) => markers.length > 0 || overrules(text))
    .map(({ markers, place, text }) => ({
      markers,
      quotes: [],
      overruled: overrules(text) ? { place, text } : undefined,
    }));
  return sampleArticle({ sources, evidence }, body);
}

const pageOf = ({ meta, body }: Article) =>
  renderPage(parseBody(body), meta, { siteUrl: "https://review.example", signed: "Signed by Ada" });

/** The page as a reader sees it: `{…}` is highlighted, `^1→2` a raised 1 that opens the second quote. */
const seen = (article: Article) =>
  pageOf(article)
    .html.replace(/<button class="citation ?(\w*)"[^>]*quote-(\d+)">(.*?)<\/button>/g, "^$1$3→$2")
    .replace(/<button class="term"[^>]*term-(\d+)">(.*?)<\/button>/g, "$2→term$1")
    .replaceAll("<mark>", "{")
    .replaceAll("</mark>", "}")
    .replace(/<[^>]+>/g, "")
    .replaceAll("\u202f", "_")
    .replace(/\s+/g, " ")
    .trim();

test("a run of the same source shows one number, yet each sentence opens its own quote", () => {
  expect(seen(cleared("One [1]. Two [1]. Three [1]. Four [3], [1].\n\nFive [1]."))).toBe(
    "One.^again→1 Two.^again→2 Three.^1→3 Four.^1,2→4 Five.^1→5",
  );
});

test("a table of figures gets a chart, unless a row of it did not pass the check", () => {
  const table = "| Group | Falls |\n|-|-|\n| Drug | 3 of 40 [1] |\n| Dummy | 9 of 40 [1] |";
  expect(pageOf(cleared(table)).html).toMatch(/^<svg [^>]*aria-label="Falls; Drug: 3 of 40; Dummy: 9 of 40"/);
  expect(pageOf(cleared(table, (text) => text.includes("Dummy"))).html).not.toContain("<svg");
});

test("a mark neither joins two figures nor reads as a power", () => {
  expect(seen(cleared("It is 4[1].8 or 10 [3] m"))).toMatch(/^It is 4_\^1→\d\.8 or 10_\^2→\d m$/);
});

test("the first use of a term outside headings and links opens its entry, which takes no number", () => {
  expect(
    seen(cleared("## Placebo\n\n[Placebo](/a/) and placeboid [3]. Two Placebos [3]. A placebo is a dummy [2].")),
  ).toBe("Placebo Placebo and placeboid.^again→1 Two Placebos→term2.^2→2 A placebo is a dummy.^explained→3");
});

test("headings have anchors that collide neither with each other nor with the page's own", () => {
  const { sections, html } = pageOf(cleared("## Wer *zahlte*?\n\n## Sources\n\n### Deep\n\n## Wer zahlte\n\n## Größe"));
  expect(sections.map(({ id }) => id)).toEqual(["wer-zahlte", "sources_2", "wer-zahlte_4", "größe"]);
  expect(html).toContain('<h3 id="deep">Deep<a class="anchor" href="#deep"');
});

test("an assessment says how certain it is and who signed it, on any site", () => {
  const article = cleared("Text [1].\n\n> [!assessment low]\n> It may help.\n\nMore.");
  expect(seen(article)).toContain(
    "AssessmentIt may help.●●○○ Certainty of the evidence: low. This may be so.Signed by Ada More.",
  );
  article.meta.signature = { name: "Ada *S*", date: "2027-03-01T08:00:00Z" };
  expect(plainBody(article)).toContain(
    "> **Assessment**\n>\n> It may help.\n>\n> *Certainty of the evidence: low. This may be so.*\n>\n> *Signed by Ada \\*S\\* on 2027-03-01*\n\nMore.",
  );
});

test("on another site a citation is a link, never an image", () => {
  expect(plainBody(cleared("Up![1] Down.[3] Dummy.[2]"))).toBe(
    "Up!\u2060[\\[1\\]](https://one.example/) Down.\\[2\\] Dummy.\\[Glossary\\]",
  );
});

describe("an overruled statement is marked where it stands", () => {
  test.each([
    [
      "Fine [3]. It is *very* wrong. Fine.",
      "{It is }{very}{ wrong.} not confirmed Fine.",
      "wrong. (not confirmed) Fine.",
    ],
    ["It is wrong [3]. Fine.", "{It is wrong}.^2→1 not confirmed Fine.", "wrong \\[2\\] (not confirmed). Fine."],
    ["## Quite wrong\n\nFine.", "{Quite wrong} not confirmed Fine.", "## Quite wrong (not confirmed)\n"],
    ["a | b\n-|-\nwrong | 3", "{wrong} {3} not confirmed", "wrong | 3 (not confirmed)"],
    ["> A &amp; B \\* are\n> wrong. Fine.", "wrong.} not confirmed Fine.", "> wrong. (not confirmed) Fine."],
  ])("%j", (body, onPage, elsewhere) => {
    const article = cleared(body, (text) => text.includes("wrong"));
    expect(seen(article)).toContain(onPage);
    expect(plainBody(article)).toContain(elsewhere);
  });

  test("and nowhere else, whatever the text around it", async () => {
    const sentence = fc.tuple(
      fc.constantFrom("Rain fell", "It *rose* again", "A [link](/a/) &amp; more", "Größe 😀 zählt"),
      fc.constantFrom(".", " [3].", ".[1][3]"),
      fc.boolean(),
      fc.constantFrom(" ", "\n", "\n\n", "\n\n- "),
    );
    await fc.assert(
      fc.property(fc.array(sentence, { minLength: 1, maxLength: 8 }), (sentences) => {
        const body = sentences
          .map(([words, end, wrong, gap], n) => `${words} x${n}${wrong ? "wrong" : "fine"}${end}${gap}`)
          .join("");
        const article = cleared(body, (text) => text.includes("wrong"));
        const wanted = sentences.flatMap(([, , wrong], n) => (wrong ? [`x${n}wrong`] : []));
        for (const shown of [seen(article), plainBody(article)])
          expect([...shown.matchAll(/(x\d\w+)(?:(?!x\d).)*?not confirmed/gs)].map((found) => found[1])).toEqual(wanted);
      }),
      { seed: 3, numRuns: 100 },
    );
  });
});
