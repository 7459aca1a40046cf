import type { OwnFields } from "../../../d1/schema/directory.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import type { DeclaredFields } from "../../base/settings/public.ts";
import { bad } from "./cells.ts";
import { fold } from "./words.ts";

type Value = OwnFields[string];

/** In one country this is a thousand and more, and in the next a fraction. */
const READS_BOTH_WAYS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

function readNumber(text: string): number | Refusal {
  if (READS_BOTH_WAYS.test(text)) return bad(text, "can be read two ways. Write it without a mark for thousands.");
  const plain = text
    .replace(/(?<=\d)['’\s](?=\d{3}\b)/g, "")
    .replace(",", ".")
    .replace("−", "-");
  const isNumber = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?$/i.test(plain) && Number.isFinite(Number(plain));
  return isNumber ? Number(plain) : bad(text, "is not a number. Write it like 1200 or 3.5.");
}

function readChoice(text: string, choices: string[] | undefined): string | Refusal {
  const chosen = choices ? choices.find((choice) => choice.toLowerCase() === text.toLowerCase()) : text;
  return chosen ?? bad(text, `is none of the choices: ${choices?.slice(0, 10).join(", ")}.`);
}

/** A text that is not empty, as the value of a declared field. That of any other field stays text. */
export function readOwnField(text: string, field: DeclaredFields[string] | undefined): Value | Refusal {
  if (field?.type === "number") return readNumber(text);
  if (field?.type !== "list") return readChoice(text, field?.choices);
  const items = text.split(/[,;|\n]/).flatMap((item) => (item.trim() ? [readChoice(item.trim(), field.choices)] : []));
  return items.find(refused) ?? [...new Set(items.flatMap((item) => (refused(item) ? [] : item)))];
}

/** A value as `readOwnField` reads it back. */
export function ownFieldText(value: Value | null | undefined): string {
  if (Array.isArray(value)) return value.join(", ");
  const text = String(value ?? "");
  return typeof value === "number" && READS_BOTH_WAYS.test(text) ? `${text}0` : text;
}

export function labelOf(name: string, declared: DeclaredFields): string {
  return declared[name]?.label ?? name;
}

/** The name of the declared field that a heading means. */
export function declaredAs(heading: string, declared: DeclaredFields): string | undefined {
  const names = Object.keys(declared);
  return (
    names.find((name) => labelOf(name, declared) === heading) ??
    names.find((name) => [name, labelOf(name, declared)].some((word) => fold(word) && fold(word) === fold(heading)))
  );
}
