import { html } from "hono/html";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import type { Block } from "../../../core/governance/approvals/view.ts";
import { Blocks } from "./blocks.tsx";

const HOSTILE = `"><b id=injected>`;
const draw = async (...blocks: Block[]) => parseHTML(String(await html`<main>${Blocks({ blocks })}</main>`)).document;

test("a claim stands beside its highlighted quote, and a translation is marked as a machine's", async () => {
  const quote = {
    source: "Sample report",
    page: 4,
    before: "Es ",
    quote: "regnete",
    after: " oft.",
    translation: "rained",
  };
  const claims = [
    { claim: "It rained.", passed: true, verdict: "supported", quotes: [quote] },
    { claim: "It snowed.", passed: false, verdict: "unsupported", quotes: [] },
    { claim: "Read on.", passed: true, verdict: "states no fact", quotes: [] },
  ];
  const [first, second, third] = (await draw({ type: "claims", label: "Claims", claims })).querySelectorAll("li");

  expect(first.querySelector("blockquote").innerHTML).toBe("Es <mark>regnete</mark> oft.");
  expect(first.textContent).toMatch(/It rained.*Machine translation: rained.*Sample report, page 4/);
  expect(second.textContent).toMatch(/failed.*No quote supports this/);
  expect(third.textContent).not.toContain("No quote");
});

test("hostile text stays text in every block, and a script's address is no link", async () => {
  const [label, text] = [HOSTILE, HOSTILE];
  const quote = { source: text, page: null, before: text, quote: text, after: text, translation: text };
  const document = await draw(
    { type: "text", label, text },
    { type: "diff", label, diff: `+${text}\n-${text}\n ${text}` },
    { type: "changes", label, changes: [{ place: text, before: text, after: `${text} ${text}` }] },
    { type: "image", label, url: text, alt: text },
    { type: "list", label, items: [{ text, note: text, url: "javascript:alert(1)" }] },
    { type: "claims", label, claims: [{ claim: text, passed: true, verdict: text, quotes: [quote] }] },
  );

  expect(document.querySelectorAll("#injected, a")).toHaveLength(0);
  expect(document.querySelector("img").getAttribute("alt")).toBe(HOSTILE);
  expect(document.querySelector("mark").textContent).toBe(HOSTILE);
});
