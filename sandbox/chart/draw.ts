import { createReadStream, readFileSync } from "node:fs";
import { loader, logger, parse, View, Warn } from "vega";
import { compile } from "vega-lite";
import { decodeTable } from "../../core/base/decode-table.ts";
import { messageOf, refused } from "../../core/base/refusal.ts";
import { decodeText } from "../../core/corpus/readers/decode-text.ts";
import { type Measure, readTable } from "./table.ts";

const TABLE = /\.[ct]sv$/i;
const COUNTS: unknown[] = ["count", "distinct", "valid", "missing"];
const SUMS: unknown[] = ["sum", "mean", "average", "median"];

/** Any object of a specification, as far as it names a column or a file. */
interface Part {
  field?: unknown;
  type?: unknown;
  aggregate?: unknown;
  op?: unknown;
  timeUnit?: unknown;
  calculate?: unknown;
  as?: string;
  transform?: unknown;
  data?: unknown;
  url?: unknown;
  format?: { parse?: Record<string, unknown> };
}

function readText(file: string): string {
  const text = decodeText(readFileSync(file));
  if (refused(text)) throw new Error(`${file} ${text.message}`);
  return text;
}

function partsOf(value: unknown): Part[] {
  return typeof value === "object" && value ? [value, ...Object.values(value).flatMap(partsOf)] : [];
}

const columnOf = ({ field }: Part) => String(field).replace(/\\(.)/g, "$1");

function measureOf({ type, aggregate, op = aggregate, timeUnit }: Part): Measure | undefined {
  if (COUNTS.includes(op)) return undefined;
  if (type === "temporal" || timeUnit) return "date";
  return type === "quantitative" || SUMS.includes(op) ? "number" : undefined;
}

/** The columns that a chart takes for numbers or dates, but for those that it converts itself. */
function measuresOf(parts: Part[]): Map<string, Measure> {
  const converted = parts.flatMap(({ calculate, as, format }) => (calculate ? as : Object.keys(format?.parse ?? {})));
  const measured = parts.flatMap((part) => {
    const [name, measure] = [columnOf(part), measureOf(part)];
    return measure && !converted.includes(name) ? [[name, measure] as const] : [];
  });
  return new Map(measured);
}

/** The columns that a chart must find in its table. Unknown, and so none, if it has other data or makes columns of its own. */
function neededColumns(parts: Part[]): string[] {
  const isSimple = parts.filter(({ data }) => data).length === 1 && !parts.some(({ transform }) => transform);
  return isSimple ? parts.filter(({ field }) => typeof field === "string").map(columnOf) : [];
}

/** Puts each table's rows in the place of its name. */
async function inlineTables(spec: unknown): Promise<void> {
  const parts = partsOf(spec);
  const columns = { measures: measuresOf(parts), needed: neededColumns(parts) };
  for (const part of parts) {
    const { url, format } = part;
    if (typeof url !== "string" || !TABLE.test(url)) continue;
    const text = (await Array.fromAsync(decodeTable(() => createReadStream(url)))).join("");
    try {
      Object.assign(part, { values: readTable(text, columns), format: { parse: format?.parse ?? {} } });
    } catch (error) {
      throw new Error(`${url}: ${messageOf(error)}`, { cause: error });
    }
    delete part.url;
  }
}

/** The SVG of the Vega-Lite specification in this file. */
export async function draw(specFile: string): Promise<string> {
  const spec = JSON.parse(readText(specFile));
  await inlineTables(spec);
  // Vega only warns of data that it cannot read and of fields that it does not find, and would draw an empty chart.
  const faults: string[] = [];
  const view = new View(parse(compile(spec).spec), {
    renderer: "none",
    loader: { ...loader(), load: async (file) => readText(file) },
    logger: logger(Warn, undefined, (_method, _level, words) => void faults.push([...words].map(messageOf).join(" "))),
  });
  const svg = await view.toSVG();
  if (faults.length > 0) throw new Error([...new Set(faults)].join("\n"));
  return svg;
}
