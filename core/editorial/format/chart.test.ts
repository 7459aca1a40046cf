import * as fc from "fast-check";
import type { Element } from "hast";
import { toHtml } from "hast-util-to-html";
import { expect, test } from "vitest";
import { chartOf } from "./chart.ts";
import { nodesOf, parseBody } from "./syntax-tree.ts";

function chart([head = "", ...rows]: string[], language = "en") {
  const rule = head.replace(/[^|]+/g, "-");
  const [table] = nodesOf(parseBody([head, rule, ...rows].map((row) => `|${row}|`).join("\n")), "table");
  return chartOf(table!, language);
}

const barsOf = (svg?: Element) =>
  (svg?.children as Element[] | undefined)
    ?.filter(({ properties }) => properties.className)
    .map(({ properties: { x, width } }) => [x, width].map((length) => Number.parseFloat(String(length))));

test("each row's groups stand side by side, on one scale for each unit, and other columns are left to the table", () => {
  const svg = chart(
    ["Nach 26 Wochen|Extrakt|Kontrolle|Gesichert?", "Insulin|−50 %|−12,5 %|ja [1]", "Gewicht|−3 kg|+1 kg|nein [1]"],
    "de",
  );
  expect(barsOf(svg)).toEqual([
    [0, 100],
    [75, 25],
    [0, 75],
    [75, 25],
  ]);
  expect(svg?.properties).toMatchObject({
    role: "img",
    ariaLabel: "Insulin; Extrakt: −50 %; Kontrolle: −12,5 %. Gewicht; Extrakt: −3 kg; Kontrolle: +1 kg",
  });
});

test("a count is drawn against its own whole, so a rare event looks rare", () => {
  expect(barsOf(chart(["Group|Had a fall", "Drug|20 in 1,000 [1]", "Placebo|3 of 50 [1]"]))).toEqual([
    [0, 2],
    [0, 6],
  ]);
});

test("a figure is read in the article's language", () => {
  const rows = ["Group|Dose", "A|1.500 mg", "B|3 mg"];
  expect([barsOf(chart(rows, "en"))?.[0], barsOf(chart(rows, "de"))?.[0]]).toEqual([
    [0, 50],
    [0, 100],
  ]);
});

test.each([
  ["no units", ["Study|Size", "People|22", "Weeks|26"]],
  ["units that differ", ["Study|People|Length", "A|22 women|26 weeks"]],
  ["a range", ["Group|Risk", "A|10–20%", "B|5%"]],
  ["a bound", ["Group|Risk", "A|<1%", "B|5%"]],
  ["more than all", ["Group|Risk", "A|12 of 10", "B|5 of 10"]],
  ["an empty cell", ["Group|Risk", "A|", "B|5%"]],
  ["one figure", ["Group|Risk", "A|5%"]],
  ["no rows", ["Group|A|B"]],
  ["too many bars", ["Group|A|B", ...Array(9).fill("row|1%|2%")]],
])("a table with %s gets no chart", (_, rows) => expect(chart(rows)).toBeUndefined());

test("a cell's words stay text, and a long label loses none of them", () => {
  const label = `Those who took \\<script> & more, for Donaudampfschifffahrtsgesellschaftskapitäne`;
  const svg = chart(["Group|Risk", `${label}|5%`, "B|1%"]) as Element;
  const words = (svg.children as Element[]).flatMap(({ children }) => children.map((node: any) => node.value));
  expect(words.join("").replaceAll(" ", "")).toBe(`Risk${label}:5%B:1%`.replace(/[ \\]/g, ""));
  expect(toHtml(svg.children)).not.toContain("<script");
});

test("bars stay inside the chart, and their lengths are as their figures", async () => {
  const figures = fc.array(fc.integer({ min: -999, max: 999 }), { minLength: 2, maxLength: 8 });
  await fc.assert(
    fc.property(figures, (values) => {
      const bars = barsOf(chart(["Group|Change", ...values.map((value) => `row|${value} kg`)])) ?? [];
      const span = Math.max(0, ...values) - Math.min(0, ...values) || 1;
      expect(bars).toHaveLength(values.length);
      for (const [n, [from = 0, width = 0]] of bars.entries()) {
        expect(Math.abs(width - (100 * Math.abs(values[n]!)) / span)).toBeLessThan(0.051);
        expect(from >= 0 && from + width < 100.11).toBe(true);
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});
