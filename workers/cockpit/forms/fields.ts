import { z } from "zod";
import type { Operation } from "../../../core/base/operation.ts";
import { type Refusal, refusal, refused } from "../../../core/base/refusal.ts";
import { jsonSchemaOf } from "../../../core/base/shapes.ts";
import type { FormPlan, ShownField } from "./plan.ts";

type Schema = z.core.JSONSchema.BaseSchema;

/** How one value of an operation's input is typed in. Whatever its kind, a field holds one text. */
export interface Field {
  kind: "text" | "number" | "flag" | "lines" | "table" | "json" | "file";
  required: boolean;
  nullable: boolean;
  schema: Schema;
}

const schemas = new WeakMap<Operation, Schema>();

export function inputSchemaOf(operation: Operation): Schema {
  const schema = schemas.get(operation) ?? jsonSchemaOf(operation.input, "input");
  schemas.set(operation, schema);
  return schema;
}

export const itemsOf = (schema: Schema): Schema | undefined => schema.items as Schema | undefined;
const isRecord = (schema: Schema) => typeof schema.additionalProperties === "object" && !schema.properties;

function kindOf(schema: Schema): Field["kind"] {
  if (schema.upload) return "file";
  // Where text is one of several types, the operation reads the others from it.
  if (schema.type === "string" || schema.anyOf?.some(({ type }) => type === "string")) return "text";
  if (schema.type === "integer" || schema.type === "number") return "number";
  if (schema.type === "boolean") return "flag";
  if (itemsOf(schema)?.type === "string") return "lines";
  return itemsOf(schema)?.properties || isRecord(schema) ? "table" : "json";
}

function withoutNull(schema: Schema): Schema {
  const [only, ...more] = schema.anyOf?.filter(({ type }) => type !== "null") ?? [];
  if (only && more.length === 0) return { ...schema, anyOf: undefined, ...only };
  const types = Array.isArray(schema.type) ? schema.type.filter((type) => type !== "null") : [];
  return types.length === 1 ? { ...schema, type: types[0] } : schema;
}

/** The field at a path of the input, if the schema has one there. */
export function fieldAt(input: Schema, path: string): Field | undefined {
  let field: Field = { kind: "json", required: true, nullable: false, schema: input };
  for (const key of path.split(".")) {
    const { items, properties = {}, additionalProperties, required = [] } = field.schema;
    const found = /^\d{1,2}$/.test(key)
      ? items
      : Object.hasOwn(properties, key)
        ? properties[key]
        : !(key in {}) && additionalProperties;
    if (typeof found !== "object" || Array.isArray(found)) return undefined;
    const schema = withoutNull(found);
    const nullable = schema !== found || Boolean(found.anyOf?.some(({ type }) => type === "null"));
    field = { kind: kindOf(schema), required: required.includes(key), nullable, schema };
  }
  return field;
}

export function fieldOf(operation: Operation, name: string, { schema }: ShownField): Field | undefined {
  return schema ? fieldAt({ properties: { own: schema } }, "own") : fieldAt(inputSchemaOf(operation), name);
}

export interface PlannedField {
  name: string;
  field: Field;
  shown: ShownField;
}

/** The fields of a plan that its operation has. */
export function fieldsOf(operation: Operation, plan: Pick<FormPlan, "fields">): PlannedField[] {
  return Object.entries(plan.fields).flatMap(([name, shown]) => {
    const field = fieldOf(operation, name, shown);
    return field ? [{ name, shown, field }] : [];
  });
}

const KEY: Field = { kind: "text", required: true, nullable: false, schema: { type: "string" } };

/** A table is a list of objects, or values by name. It has a column for each property, and one for the name. */
export function columnsOf({ schema }: Field): [string, Field][] {
  const row = withoutNull(itemsOf(schema) ?? (schema.additionalProperties as Schema));
  const cells = row.properties ? row : { properties: { value: row } };
  const columns = Object.keys(cells.properties ?? {}).map((name): [string, Field] => [
    name,
    fieldAt(cells, name) ?? KEY,
  ]);
  return isRecord(schema) ? [["name", KEY], ...columns] : columns;
}

const holdsPlainValues = ({ schema }: Field) => isRecord(schema) && !(schema.additionalProperties as Schema).properties;

const someRows = z.array(z.array(z.string())).catch([]);

/** The cells of a table's text. */
export const rowsIn = (text: string): string[][] => someRows.parse(parsedJson(text, ""));

/** The text of a table with these cells. A row that is emptied is gone. */
export function tableText(rows: string[][]): string {
  const filled = rows.filter((cells) => cells.some((cell) => cell.trim() !== ""));
  return filled.length === 0 ? "" : `[${filled.map((cells) => JSON.stringify(cells)).join(",\n")}]`;
}

function tableOf(field: Field, value: object): string {
  const cellsOf = ([name, row]: [string, unknown]) =>
    columnsOf(field).map(([column, cell], n) =>
      n === 0 && isRecord(field.schema) ? name : textOf(cell, holdsPlainValues(field) ? row : valueAt(row, column)),
    );
  return tableText(Object.entries(value).map(cellsOf));
}

function valueOfTable(field: Field, text: string): unknown {
  const columns = columnsOf(field);
  const rows = rowsIn(text).map((cells) =>
    columns.map(([name, cell], n): [string, unknown] => [name, valueOf(cell, {}, cells[n] ?? "")]),
  );
  const objectOf = (cells: [string, unknown][]) => Object.fromEntries(cells.filter(([, value]) => value !== undefined));
  const broken = rows.flat().find(([, value]) => refused(value));
  if (broken) return broken[1];
  if (!isRecord(field.schema)) return rows.map(objectOf);
  const named = rows.map(([name, ...cells]) => [
    String(name?.[1]).trim(),
    holdsPlainValues(field) ? (cells[0]?.[1] ?? "") : objectOf(cells),
  ]);
  const record = Object.fromEntries(named);
  return Object.keys(record).length < named.length
    ? refusal("INVALID_INPUT", "give each row a name of its own")
    : record;
}

/** Browsers send every line end of a form as CRLF. */
export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** A value as its field shows it. */
export function textOf(field: Field, value: unknown): string {
  const { kind } = field;
  if (value === undefined || value === null) return "";
  if (kind === "flag") return value ? "on" : "";
  if (kind === "table" && typeof value === "object") return tableOf(field, value);
  if (kind === "lines" && Array.isArray(value)) return value.join("\n");
  return kind !== "json" && typeof value === "string" ? withPlainLineEnds(value) : JSON.stringify(value, null, 2);
}

export const isWebAddress = ({ schema }: Field): boolean =>
  schema.format === "uri" || Boolean(schema.anyOf?.some(({ format }) => format === "uri"));

/** People write `bakery.example` for its website. */
const BARE_HOST = /^[\p{L}\d-]+(\.[\p{L}\d-]+)*\.\p{L}{2,}(:\d+)?([/?#]\S*)?$/u;

/** What was typed into a field, as the operation takes it; undefined leaves it to its default. */
export function valueOf(field: Field, { was = "", onlyIfChanged }: ShownField, text: string): unknown {
  const { kind, schema } = field;
  if (onlyIfChanged && text === was) return undefined;
  if (kind === "flag") return text !== "";
  if (text.trim() === "") {
    if (!field.required && was === "") return undefined;
    if (field.nullable && kind !== "lines" && kind !== "table") return null;
    if (kind === "number" || kind === "json" || kind === "file") return undefined;
    if (!onlyIfChanged && (schema.format || schema.pattern || schema.enum)) return undefined;
  }
  if (kind === "number") return Number.isFinite(Number(text)) ? Number(text) : text;
  if (kind === "lines") return text.split("\n").flatMap((line) => line.trim() || []);
  if (kind === "table") return valueOfTable(field, text);
  if (kind === "json" || kind === "file") return parsedJson(text, "This");
  return isWebAddress(field) && BARE_HOST.test(text.trim()) ? `https://${text.trim()}` : text;
}

export function parsedJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return notJson(what);
  }
}

function notJson(what: string): Refusal {
  return refusal("INVALID_INPUT", `${what} is not valid JSON. Check its quotes, commas and brackets.`);
}

export function valueAt(target: unknown, path: string): unknown {
  return path
    .split(".")
    .reduce((part, key) => (part && typeof part === "object" ? Reflect.get(part, key) : undefined), target);
}

/** A copy of `target` with a value at a path that `fieldAt` has found. */
export function withValue(target: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const parts: Record<string, unknown> = { ...(typeof target === "object" ? target : {}) };
  parts[key] = withValue(parts[key], rest, value);
  return /^\d+$/.test(key) ? Object.values(parts) : parts;
}
