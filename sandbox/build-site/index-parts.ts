/** The newest pages have a part to themselves, which is all that a new page changes until it is twice this size. */
const LATEST = 32;
/** The part that takes them over stays small too, and those before it are as large as is cheap to make again. */
const GROWING = 256;
const SETTLED = 1024;

/** Halves a range of `seq` until its pages fit. The bounds are powers of two, so no page moves when another comes or goes. */
function halved<Page extends { seq: number }>(pages: Page[], start: number, span: number, isLast: boolean): Page[][] {
  if (pages.length <= (isLast ? GROWING : SETTLED) || span <= 1) return pages.length > 0 ? [pages] : [];
  const half = span / 2;
  const { lower = [], upper = [] } = Object.groupBy(pages, ({ seq }) => (seq < start + half ? "lower" : "upper"));
  return [...halved(lower, start, half, isLast && upper.length === 0), ...halved(upper, start + half, half, isLast)];
}

/** Splits the pages into the parts of the search index, oldest first. A reader's search asks every part, so they are few. */
export function partsOf<Page extends { seq: number }>(pages: Page[]): Page[][] {
  const sorted = pages.toSorted((a, b) => a.seq - b.seq);
  const from = Math.floor((sorted.at(-LATEST)?.seq ?? 0) / LATEST) * LATEST;
  const older = sorted.filter(({ seq }) => seq < from);
  if (older.length < LATEST) return sorted.length > 0 ? [sorted] : [];
  return [...halved(older, 0, 2 ** Math.ceil(Math.log2(from)), true), sorted.slice(older.length)];
}
