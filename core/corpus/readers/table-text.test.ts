import { expect, test } from "vitest";
import { readHtml } from "./html-text.ts";

/** The lines of a table whose rows are written as `a|b`, without the first, which holds its heads. */
function linesOf(head: string, ...rows: string[]): string[] {
  const html = `<tr><th>${head.replaceAll("|", "<th>")}${rows.map((row) => `<tr><td>${row.replaceAll("|", "<td>")}`).join("")}`;
  return readHtml(`<table>${html}</table>`).text.split("\n").slice(1);
}

test("a label ends with the rows that are set in below it, and a row with figures can have such rows too", () => {
  expect(linesOf("|Rye", "Crust|", "&emsp;Dark|3", "Weight|9", "&nbsp;Dry|7", "Price|2")).toEqual([
    "Crust",
    "Crust / Dark | Rye | 3",
    "Weight | Rye | 9",
    "Weight / Dry | Rye | 7",
    "Price | Rye | 2",
  ]);
});

test("no row head is carried past a label", () => {
  expect(linesOf("||Rye", "Crust|Monday|3", "Taste||", "|Monday|4").at(-1)).toBe("Taste / Monday | Rye | 4");
});

test("a second column of results is no head", () => {
  expect(linesOf("|Change|p", "Rye|2 (1 to 3)|0.1", "|4 (2 to 6)|0.2")[0]).toBe("Rye | Change | 2 (1 to 3)");
  expect(linesOf("|Salt|p", "Rye|100 ppm|0.1")[0]).toBe("Rye | Salt | 100 ppm");
});

test("a spread names the row that it is of", () => {
  expect(linesOf("|Weight", "Rye|9", "SD|1", "Spelt|8", "SD|2").at(-1)).toBe("Spelt / SD | Weight | 2");
});

test("heads that a table gives halfway hold from there on", () => {
  const lines = linesOf("|Rye|Spelt", "Weight|9|8", "|Spelt|Rye", "|Loaves|Loaves", "Burnt|1|2");
  expect(lines.at(-1)).toBe("Burnt | Rye / Loaves | 2");
});

test("of two lists side by side, neither is taken for the other's heads", () => {
  expect(linesOf("Included|Left out", "Adults|Children", "|Bakers")).toEqual([
    "Included / Adults | Left out | Children",
    "Left out | Bakers",
  ]);
});
