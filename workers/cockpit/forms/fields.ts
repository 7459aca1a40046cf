import { z } from "zod";
import { hashOf } from "../../../core/base/ids.ts";
import type { Operation } from "../../../core/base/operation.ts";
import { type Refusal, refusal } from "../../../core/base/refusal.ts";
import { jsonSchemaOf } from "../../../core/base/shapes.ts";

type Schema = z.core.JSONSchema.BaseSchema;

const shownField = z.object({
  label: z.string().optional(),
  hint: z.string().optional(),
  /** Makes it a text area of this height. */
  rows: z.int().optional(),
  /** Makes it a choice, where the schema does not. */
  options: z.array(z.string()).optional(),
  /** The hash of the text that it started with, if it had one. */
  was: z.string().optional(),
  /** Left out of the input while it holds the text that it started with. */
  onlyIfChanged: z.boolean().optional(),
});
export type ShownField = z.infer<typeof shownField>;

/** What a form says about itself in one hidden input: enough to read it, and to draw it again after a refusal. */
export const formPlan = z.object({
  fixed: z.record(z.string(), z.unknown()),
  /** By their path in the input, such as `note` or `changes.0.body`. */
  fields: z.record(z.string(), shownField),
  submit: z.string(),
  back: z.string(),
  next: z.string().optional(),
  done: z.string().optional(),
});
export type FormPlan = z.infer<typeof formPlan>;
export const PLAN_INPUT = "_plan";

/** How one value of an operation's input is typed in. */
export interface Field {
  kind: "text" | "number" | "flag" | "lines" | "json" | "file";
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

function kindOf(schema: Schema): Field["kind"] {
  if (schema.upload) return "file";
  // Where text is one of several types, the operation reads the others from it.
  if (schema.type === "string" || schema.anyOf?.some(({ type }) => type === "string")) return "text";
  if (schema.type === "integer" || schema.type === "number") return "number";
  if (schema.type === "boolean") return "flag";
  return (schema.items as Schema | undefined)?.type === "string" ? "lines" : "json";
}

function withoutNull(schema: Schema): Schema {
  const [only, ...more] = schema.anyOf?.filter(({ type }) => type !== "null") ?? [];
  if (only && more.length === 0) return { ...schema, ...only };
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
    field = { kind: kindOf(schema), required: required.includes(key), nullable: schema !== found, schema };
  }
  return field;
}

/** Browsers send every line end of a form as CRLF. */
export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export function hashOfText(text: string): string {
  return hashOf(withPlainLineEnds(text)).slice(0, 32);
}

/** A value as its field shows it. */
export function textOf({ kind }: Field, value: unknown): string {
  if (value === undefined || value === null) return "";
  if (kind === "flag") return value ? "on" : "";
  if (kind === "lines" && Array.isArray(value)) return value.join("\n");
  return kind !== "json" && typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

/** What was typed into a field, as the operation takes it; undefined leaves it to its default. */
export function valueOf(path: string, field: Field, shown: ShownField, typed: string): unknown {
  const text = withPlainLineEnds(typed);
  if (shown.onlyIfChanged && shown.was === hashOfText(text)) return undefined;
  if (field.kind === "flag") return text !== "";
  if (text.trim() === "") {
    if (!field.required && shown.was === undefined) return undefined;
    if (field.nullable) return null;
    if (field.kind === "number" || field.kind === "json") return undefined;
  }
  if (field.kind === "number") return Number(text);
  if (field.kind === "lines") return text.split("\n").flatMap((line) => line.trim() || []);
  return field.kind === "json" ? parsedJson(text, path) : text;
}

export function parsedJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    return notJson(what, error as SyntaxError);
  }
}

function notJson(what: string, { message }: SyntaxError): Refusal {
  return refusal("INVALID_INPUT", `${what} is not valid JSON: ${message}`);
}

/** A copy of `target` with a value at a path that `fieldAt` has found. */
export function withValue(target: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const parts: Record<string, unknown> = { ...(typeof target === "object" ? target : {}) };
  parts[key] = withValue(parts[key], rest, value);
  return /^\d+$/.test(key) ? Object.values(parts) : parts;
}
