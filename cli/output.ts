import { stripVTControlCharacters } from "node:util";

/** A failure whose message names cause and cure. It is printed without a stack. */
export class CommandError extends Error {
  readonly code: string;

  constructor(message: string, code = "FAILED") {
    super(message);
    this.code = code;
  }
}

/** A wrong path, a missing permission or a full disk is no bug either. Undefined for what is one. */
export function asCommandError(error: unknown): CommandError | undefined {
  if (error instanceof CommandError) return error;
  if (error instanceof Error && "syscall" in error && ("path" in error || error.syscall === "write"))
    return new CommandError(`${error.message}. Check the path, its permissions and the free space.`, "FILE_ERROR");
}

const MAX_CELL = 70;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(:\d\d)\.\d+Z$/;

/** Text from a page or a mail must not steer the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, "");
}

function textOf(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return Number.isInteger(value) ? `${value}` : value.toFixed(4);
  if (typeof value === "string") return printable(value).replace(ISO_TIME, "$1 $2$3Z");
  return Array.isArray(value) ? value.map(textOf).join(", ") : printable(JSON.stringify(value));
}

/** Ids, paths and the last column are never cut, since they get copied. */
export function table(rows: object[]): string {
  const columns = [...new Set(rows.flatMap(Object.keys))].filter((column) =>
    rows.some((row) => textOf(Reflect.get(row, column)) !== ""),
  );
  const cell = (row: object, column: string) => {
    const text = textOf(Reflect.get(row, column)).replace(/\s+/g, " ");
    return text.length > MAX_CELL && text.includes(" ") && column !== columns.at(-1)
      ? `${text.slice(0, MAX_CELL - 1)}…`
      : text;
  };
  const lines = [
    columns.map((column) => column.replace(/[A-Z]/g, " $&").toUpperCase()),
    ...rows.map((row) => columns.map((column) => cell(row, column))),
  ];
  const widths = columns.map((_, n) => lines.reduce((widest, line) => Math.max(widest, line[n]?.length ?? 0), 0));
  return lines
    .map((line) =>
      line
        .map((text, n) => text.padEnd(widths[n] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

const isRecord = (value: unknown): value is object => typeof value === "object" && value !== null;
const indented = (text: string) => text.replace(/^/gm, "  ");

/** Any result, for people: lists of flat records as tables, the rest as indented fields. */
export function describe(value: unknown): string {
  if (!isRecord(value)) return textOf(value);
  if (Array.isArray(value)) {
    if (!value.some(isRecord)) return textOf(value);
    const flat = value.every((row) => Object.values(row).every((field) => !describe(field).includes("\n")));
    return flat ? table(value) : value.map(describe).join("\n\n");
  }
  const fields = Object.entries(value).map(([name, field]) => [name, describe(field)] as const);
  return fields
    .filter(([, text]) => text !== "")
    .map(([name, text]) => (text.includes("\n") ? `${name}:\n${indented(text)}` : `${name}: ${text}`))
    .join("\n");
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value));
}

/** One line of a command's result: the object for a program, the words for a person. */
export function printLine({ json }: { json?: boolean }, line: object, words: string): void {
  if (json) printJson(line);
  else console.log(printable(words));
}

interface Printable {
  items?: object[];
  next?: number | null;
  message?: string;
  notice?: string;
  /** Of what was made. The next command needs it. */
  id?: string;
  run?: string;
}

/** Prints an operation's result. A list gives one line for each item, in JSON too. */
export function printResult(result: object, json: boolean | undefined): void {
  const { items, next, message, notice, id, run } = result as Printable;
  if (json) for (const item of items ?? [result]) printJson(item);
  else if (items) console.log(items.length > 0 ? describe(items) : "Nothing here.");
  else if (message === undefined) console.log(describe(result));
  else console.log(printable([message, id && `id: ${id}`, run && `run: ${run}`].filter(Boolean).join("\n")));
  if (notice) console.error(printable(notice));
  if (next) console.error(`There is more. Go on with --cursor ${next}`);
}
