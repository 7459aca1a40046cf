import * as fc from "fast-check";
import { expect, test } from "vitest";
import { partsOf } from "./index-parts.ts";

const namesOf = (pages: { seq: number }[]) => new Set(partsOf(pages).map((part) => part.map(({ seq }) => seq).join()));
const pagesIn = (parts: Set<string>) => [...parts].flatMap((part) => part.split(",")).length;

test("every page is in one part, the parts are few, and a change remakes a bounded number of pages", async () => {
  const site = fc.record({
    count: fc.integer({ min: 1, max: 6000 }),
    gap: fc.integer({ min: 1, max: 9 }),
    at: fc.nat(),
  });
  const property = fc.property(site, ({ count, gap, at }) => {
    const pages = Array.from({ length: count }, (_, n) => ({ seq: 1 + n * gap }));
    const parts = partsOf(pages.toReversed());
    expect(parts.flat().every((page, n) => page === pages[n]) && parts.flat().length).toBe(count);
    expect(Math.max(...parts.map(({ length }) => length))).toBeLessThanOrEqual(1024);
    expect(parts.length).toBeLessThanOrEqual(count / 512 + 4);

    const edited = [...pages.toSpliced(at % count, 1), { seq: 1 + count * gap }];
    expect(pagesIn(namesOf(edited).difference(namesOf(pages)))).toBeLessThanOrEqual(2 * 1024 + 64);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("of 64 new pages on 5,000, all but two remake only one part, of under 64", () => {
  const upTo = (count: number) => namesOf(Array.from({ length: count }, (_, n) => ({ seq: n + 1 })));
  const sites = Array.from({ length: 65 }, (_, n) => upTo(5000 + n));
  const remade = sites.slice(1).map((parts, n) => parts.difference(sites[n]));
  expect(remade.filter((parts) => parts.size > 1 || pagesIn(parts) >= 64)).toHaveLength(2);
});
