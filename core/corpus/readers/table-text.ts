import { rowHeads } from "./row-heads.ts";

export interface Cell {
  text: string;
  /** In `thead`, or a `th`. */
  isHead: boolean;
  /** How far its text is set in, in spaces. */
  indent: number;
  rows: number;
  columns: number;
}

/** A wider table is left as it is, so that a small file cannot make a large grid. */
const MAX_COLUMNS = 60;
const MAX_HEAD_ROWS = 8;
/** A longer text is prose, and is not repeated as the head of other cells. */
const LONGEST_HEAD = 250;

/** Each cell in every place that it spans; nothing for a table that is too wide. */
function gridOf(rows: Cell[][]): Cell[][] {
  const grid: Cell[][] = [];
  const lastRowOf = new Map<Cell, number>();
  for (const [n, cells] of rows.entries()) {
    const above = grid.at(-1) ?? [];
    const row: Cell[] = [];
    for (const [column, cell] of above.entries()) if (cell && (lastRowOf.get(cell) ?? 0) >= n) row[column] = cell;
    let column = 0;
    for (const cell of cells) {
      lastRowOf.set(cell, n + cell.rows - 1);
      while (row[column]) column++;
      do row[column++] = cell;
      while (column < MAX_COLUMNS && row[column - cell.columns] !== cell);
    }
    if (row.length > MAX_COLUMNS) return [];
    grid.push(row);
  }
  return grid;
}

const textsOf = (cells: (Cell | undefined)[]) => [...new Set(cells)].flatMap((cell) => cell?.text || []);
const isFigure = ({ text }: Pick<Cell, "text">) =>
  /\d/.test(text) && !/\p{L}{2}|^\d+ ?[dhwmy]$/u.test(text.replace(/\b(?:to|bis|vs|NS|CI|SD)\b/g, ""));
const asHead = (texts: string[]) => texts.filter(({ length }) => length <= LONGEST_HEAD).join(" / ");
const isLabel = (row: Cell[]) => Boolean(row[0]?.text) && textsOf(row).length === 1;

/** Whether the second column holds words, such as the group or the time point, that tell rows with the same first cell apart. */
function hasSecondHead(heads: Cell[][], body: Cell[][]): boolean {
  const rows = body.filter((row) => row[1]?.text && row[1] !== row[0]);
  const firsts = rows.map((row) => row[0]?.text ?? "");
  const tellsApart = firsts.includes("") || new Set(firsts).size < firsts.length;
  const sharesCorner = heads.every((row) => row[0] === row[1]);
  return (
    rows.length > 0 &&
    (sharesCorner || (tellsApart && !rows.some((row) => row[1] && isFigure(row[1])))) &&
    body.some((row) => row.slice(2).some(isFigure))
  );
}

/** The heads over the columns in each row of the body. A table may give new ones halfway, below a row that repeats the first. */
function withColumnHeads(top: Cell[][], body: Cell[][]): { row: Cell[]; heads: Cell[][]; isHead: boolean }[] {
  const known = new Set(textsOf(top.flat()));
  let [heads, isHead] = [top, false];
  return body.map((row) => {
    const mayBeHead = !row[0]?.text && !row.some(isFigure);
    const goesOn = isHead && mayBeHead && heads.length < MAX_HEAD_ROWS;
    isHead = goesOn || (mayBeHead && textsOf(row).filter((text) => known.has(text)).length > 1);
    if (isHead) heads = goesOn ? [...heads, row] : [row];
    return { row, heads, isHead };
  });
}

/**
 * A table with a line for each cell, such as `WOMAC / Pain | Exercise / Week 6 | 1.8`: the heads of its row, those of its column,
 * and its text. Undefined for a table without heads over its columns, or one that would take over `room` characters.
 */
export function tableText(rows: Cell[][], room: number): string | undefined {
  const grid = gridOf(rows);
  const headRows = grid.findIndex(
    (row, n) => (n > 0 && isLabel(row) && row[0] !== grid[n - 1]?.[0]) || row.some((cell) => !cell.isHead && cell.text),
  );
  const [top, body] = [grid.slice(0, headRows), grid.slice(headRows)];
  if (headRows < 1 || headRows > MAX_HEAD_ROWS || top.every((row) => row.length < 2)) return undefined;

  const headColumns = hasSecondHead(top, body) ? 2 : 1;
  const corner = asHead(textsOf(top.map((row) => row[0])));
  // Two columns of words may be two lists side by side, such as who was included and who was not.
  const mayBeLists = corner !== "" && body.every((row) => row.length <= 2 && !row.some(isFigure));
  const paths = rowHeads(body.map((row) => ({ text: "", indent: 0, ...row[0], isLabel: isLabel(row) })));
  const lines: string[] = [];
  let length = 0;
  for (const [n, { row, heads, isHead }] of withColumnHeads(top, body).entries()) {
    if (isHead || isLabel(row)) {
      lines.push(textsOf(row).join(" | "));
      continue;
    }
    const start = textsOf(row.slice(headColumns)).length > 0 ? headColumns : 1;
    const ownHeads = row.slice(0, start).filter((cell, column) => cell !== grid[headRows + n - 1]?.[column]);
    lines.push(...textsOf(ownHeads).filter((text) => text.length > LONGEST_HEAD));
    let path = paths[n] ?? [];
    if (mayBeLists) path = row[0]?.text ? [...path.slice(0, -1), corner, row[0].text] : [];
    else if (path.length === 1 && isFigure({ text: path[0] ?? "" })) path = [`${corner} ${path[0]}`.trim()];
    const rowHead = asHead([...path, ...(start === 2 && row[1] !== row[0] ? textsOf([row[1]]) : [])]);
    for (const [column, cell] of row.entries()) {
      if (column < start || !cell?.text || cell === row[column - 1]) continue;
      const last = row.lastIndexOf(cell);
      const over = heads.flatMap((cells) => cells.slice(column, last + 1));
      lines.push([rowHead, asHead(textsOf(over)), cell.text].filter(Boolean).join(" | "));
      length += lines.at(-1)?.length ?? 0;
    }
    if (length > room) return undefined;
  }
  return [textsOf(top.flat()).join(" | "), ...lines].join("\n");
}
