import { applyPatch, structuredPatch } from "diff";
import type { Operation, Present } from "../../../core/base/operation.ts";
import { fieldAt, fieldsOf, inputSchemaOf, textOf, valueAt, withValue } from "./fields.ts";
import type { FormPlan, Texts } from "./plan.ts";

/** A field that two people have changed, each in their own way. */
export interface Clash {
  name: string;
  was: string;
  theirs: string;
  /** Whether the form now holds both changes, and not only the later one. */
  merged: boolean;
}

/** A form as it would be had it been drawn now, with what was typed into it. */
export interface Rebased {
  plan: FormPlan;
  texts: Texts;
  clashes: Clash[];
  /** False if the form shows none of the present values, and so cannot tell whether they have changed. */
  compared: boolean;
}

/** Both changes of a text, if they are in different lines. */
function bothChanges(was: string, mine: string, theirs: string): string | undefined {
  if (!was.includes("\n")) return undefined;
  const patch = structuredPatch("", "", was, mine, "", "", { context: 1, maxEditLength: 2000 });
  return (patch && applyPatch(theirs, patch)) || undefined;
}

/** Compares three texts of each field: what it opened with, what was typed and what is there now. */
export function rebased(operation: Operation, plan: FormPlan, typed: Texts, present: Present): Rebased {
  const [fields, texts] = [{ ...plan.fields }, { ...typed }];
  const clashes: Clash[] = [];
  const tracked = fieldsOf(operation, plan).filter(({ name }) => valueAt(present, name) !== undefined);
  for (const { name, field, shown } of tracked) {
    const [was, mine, theirs] = [shown.was ?? "", typed[name] ?? "", textOf(field, valueAt(present, name))];
    if (theirs === was) continue;
    fields[name] = { ...shown, was: theirs };
    if (mine === was) texts[name] = theirs;
    if (mine === was || mine === theirs) continue;
    const both = field.kind === "text" ? bothChanges(was, mine, theirs) : undefined;
    texts[name] = both ?? mine;
    clashes.push({ name, was, theirs, merged: both !== undefined });
  }
  return { plan: { ...plan, fields }, texts, clashes, compared: tracked.length > 0 };
}

function numbersIn(value: unknown, path: string[] = []): [string[], number][] {
  if (typeof value === "number") return [[path, value]];
  if (!value || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, inner]) => numbersIn(inner, [...path, key]));
}

/** The input with the present value in each of its fields that is `aVersion`. */
export function atPresentVersion(operation: Operation, input: unknown, present: Present): unknown {
  return numbersIn(present)
    .filter(([path]) => fieldAt(inputSchemaOf(operation), path.join("."))?.schema.version)
    .reduce((result, [path, version]) => withValue(result, path, version), input);
}
