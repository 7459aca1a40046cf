/** A row's first cell. A label is a row that holds nothing else. */
export interface FirstCell {
  text: string;
  indent: number;
  isLabel: boolean;
}

interface Open extends FirstCell {
  /** Whether the rows below it are set in, so that the first which is not ends it. */
  setsIn: boolean;
}

const MAX_LEVELS = 4;
/** A row that only says more of the one above it. */
const STATISTIC = /^\W*(?:SD|SEM?|Sig|IQR|range|95 ?% CI)\W*$/i;

/** Whether a row still stands under an earlier one. */
function standsUnder(row: FirstCell, above: Open): boolean {
  if (row.indent !== above.indent) return row.indent > above.indent;
  return above.isLabel && !above.setsIn && !row.isLabel;
}

/** For each row, the rows that it stands under and then its own head. A row without one continues the row above. */
export function rowHeads(rows: FirstCell[]): string[][] {
  const sameText = Map.groupBy(rows, ({ text }) => text);
  let open: Open[] = [];
  return rows.map((cell) => {
    if (cell.text) {
      const isStatistic = STATISTIC.test(cell.text) && (sameText.get(cell.text)?.length ?? 0) > 1;
      const row = { ...cell, indent: cell.indent + (isStatistic ? 0.5 : 0), setsIn: false };
      open = open.slice(0, Math.min(MAX_LEVELS, open.findLastIndex((above) => standsUnder(row, above)) + 1));
      const parent = open.at(-1);
      if (parent && cell.indent > parent.indent) parent.setsIn = true;
      open.push(row);
    }
    return open.map(({ text }) => text);
  });
}
