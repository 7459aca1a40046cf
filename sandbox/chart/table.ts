import Papa from "papaparse";

/** What a chart takes a column for. */
export type Measure = "number" | "date";
export type Row = Record<string, string | number | null>;

interface Columns {
  measures: ReadonlyMap<string, Measure>;
  needed: string[];
}

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** Where the comma is the decimal mark and so not the separator, this may be a thousand and more. */
const GROUPED = /^[+-]?[1-9]\d{0,2}\.\d{3}$/;
const ISO_DATE = /^\d{4}(-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?)?)?$/;
const WANTED = { number: "a plain number such as 1234.5", date: "a date such as 2027-03-31" };

function isPlain(cell: string, measure: Measure, delimiter: string): boolean {
  if (measure === "date") return ISO_DATE.test(cell) && !Number.isNaN(Date.parse(cell));
  return NUMBER.test(cell) && !(delimiter === ";" && GROUPED.test(cell));
}

/** A table's rows. Vega would leave out or misread a cell that is not what the chart takes it for, so this throws on one. */
export function readTable(text: string, { measures, needed }: Columns): Row[] {
  const { delimiter } = Papa.parse(text, { preview: 20, skipEmptyLines: "greedy" }).meta;
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, transform: (cell) => cell.trim() });
  const [broken] = errors;
  if (broken) throw new Error(`row ${(broken.row ?? 0) + 1}: ${broken.message}.`);
  const [head, ...body] = data.map((cells, n) => ({ cells, row: n + 1 })).filter(({ cells }) => cells.some(Boolean));
  if (!head || body.length === 0) throw new Error("it has no rows below its headings.");
  const names = head.cells;
  const twice = names.find((name, n) => name && names.indexOf(name) < n);
  if (twice) throw new Error(`two columns are called ${twice}. Rename one.`);
  const missing = needed.find((name) => !names.includes(name));
  if (missing)
    throw new Error(`it has no column ${missing}. Its headings, in row ${head.row}, are: ${names.join(", ")}`);

  return body.map(({ cells, row }) => {
    if (cells.slice(names.findLastIndex(Boolean) + 1).some(Boolean))
      throw new Error(
        `row ${row} has more cells than the headings in row ${head.row}. Remove a title, or quote the cell.`,
      );
    const valueOf = (name: string, cell = "") => {
      const measure = measures.get(name);
      if (cell === "") return null;
      if (measure && !isPlain(cell, measure, delimiter))
        throw new Error(
          `row ${row}: ${name} is "${cell}", which is not clearly ${WANTED[measure]}. Convert the column.`,
        );
      return measure === "number" ? Number(cell) : cell;
    };
    return Object.fromEntries(names.map((name, n) => [name, valueOf(name, cells[n])]));
  });
}
