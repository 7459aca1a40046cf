import type { Interview, Writing } from "../../../d1/schema/interviews.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { type Changes, move } from "../interviews.ts";

export const MAX_WRITTEN = 60_000;

/** Adds what the person wrote, and has the text made anew. */
export function addWritings(
  ctx: Context,
  row: Interview,
  kind: Writing["kind"],
  texts: string[],
  changes?: Changes,
): Write | Refusal {
  const clean = texts.map((text) => text.replace(/\r\n?/g, "\n").normalize().toWellFormed().trim()).filter(Boolean);
  const writings = [...row.writings, ...clean.map((text) => ({ kind, text }))];
  if (writings.length === 0) return refusal("NO_ANSWERS", "There are no answers yet.");
  if (writings.reduce((length, { text }) => length + text.length, 0) > MAX_WRITTEN)
    return refusal(
      "TOO_LARGE",
      `An interview's answers may have ${MAX_WRITTEN.toLocaleString("en")} characters in all.`,
    );
  return move(ctx, row, "wrote", { ...changes, writings });
}
