export interface Cell {
  text: string;
  /** In `thead`, or a `th`. */
  isHead: boolean;
  rows: number;
  columns: number;
}

/** A wider table is left as it is, so that a small file cannot make a large grid. */
const MAX_COLUMNS = 60;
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
const isFigure = ({ text }: Cell) => /\d/.test(text) && !/\p{L}{2}|^\d+ ?[dhwmy]$/u.test(text);
const asHead = (texts: string[]) => texts.filter(({ length }) => length <= LONGEST_HEAD).join(" / ");

/**
 * A table with a line for each cell, such as `WOMAC / Pain | Exercise / Week 6 | 1.8`: the heads of its row, those of its column,
 * and its text. Undefined for a table without heads over its columns, or one that would take over `room` characters.
 */
export function tableText(rows: Cell[][], room: number): string | undefined {
  const grid = gridOf(rows);
  const isLabel = (row: Cell[], n: number) =>
    n > 0 && row[0]?.text && row[0] !== grid[n - 1]?.[0] && textsOf(row).length === 1;
  const headRows = grid.findIndex((row, n) => isLabel(row, n) || row.some((cell) => !cell.isHead && cell.text));
  const [heads, body] = [grid.slice(0, headRows), grid.slice(headRows)];
  if (headRows < 1 || headRows > 8 || heads.every((row) => row.length < 2)) return undefined;

  // A second column of words, such as the group or the time point, tells rows with the same first cell apart.
  const second = body.flatMap((row) => (row[1]?.text && row[1] !== row[0] ? row[1] : []));
  const sharesCorner = heads.every((row) => row[0] === row[1]);
  const hasSecondHead =
    grid.some((row) => row.length > 2) &&
    second.length > 0 &&
    (sharesCorner || !second.some(isFigure)) &&
    body.some((row) => row.slice(2).some(isFigure));
  const firstHead = asHead(textsOf(heads.map((row) => row[0])));
  const lines: string[] = [];
  let length = 0;
  let [group, first] = ["", ""];
  for (const [n, row] of body.entries()) {
    const [label = "", ...others] = textsOf(row);
    if (row[0]?.text && others.length === 0) {
      group = label;
      lines.push(label);
      continue;
    }
    if (row[0]?.text) first = isFigure(row[0]) ? `${firstHead} ${row[0].text}`.trim() : row[0].text;
    const start = hasSecondHead && textsOf(row.slice(2)).length > 0 ? 2 : 1;
    const own = [first, ...(start === 2 && row[1] !== row[0] ? textsOf([row[1]]) : [])];
    lines.push(
      ...textsOf(row.slice(0, start).filter((cell, column) => cell !== grid[headRows + n - 1]?.[column])).filter(
        (text) => text.length > LONGEST_HEAD,
      ),
    );
    const rowHead = asHead([group, ...own].filter(Boolean));
    for (const [column, cell] of row.entries()) {
      if (column < start || !cell?.text || cell === row[column - 1]) continue;
      const last = row.lastIndexOf(cell);
      const over = heads.flatMap((cells) => cells.slice(column, last + 1));
      lines.push([rowHead, asHead(textsOf(over)), cell.text].filter(Boolean).join(" | "));
      length += lines.at(-1)?.length ?? 0;
    }
    if (length > room) return undefined;
  }
  return [textsOf(heads.flat()).join(" | "), ...lines].join("\n");
}
