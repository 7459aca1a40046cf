import { z } from "zod";
import type { Run } from "../../../d1/schema/runs.ts";
import type { Context } from "../../base/context.ts";
import { refused } from "../../base/refusal.ts";
import { asWork } from "../../model/ask.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import { inTime } from "./prose.ts";

const translation = z.object({
  lines: z
    .array(z.string())
    .describe(
      "Each of the work's `lines` in its `language`, in the same order. Keep every number, name, command and code as it is, " +
        "and add nothing. Give an empty text for a line that is in that language already",
    ),
});

const CHARACTERS_AT_ONCE = 3500;
const FIXED = /\d+|\S*(?:@|:\/\/|www\.)\S*\w/g;

/** Whether a translation has the numbers and addresses of its line, and no others. */
export function isFaithful(line: string, translated: string): boolean {
  const fixedIn = (text: string) => [...new Set(text.match(FIXED))].sort().join(" ");
  return translated !== "" && translated.length <= 2 * line.length + 40 && fixedIn(line) === fixedIn(translated);
}

/** Pieces that are each about as long as one answer may be. */
function piecesOf(lines: string[]): string[][] {
  let length = 0;
  return [...Map.groupBy(lines, (line) => Math.floor((length += line.length) / CHARACTERS_AT_ONCE)).values()];
}

/** These lines in the owner's language, by line. One that the model does not translate, or not faithfully, is left out. */
export async function translations(ctx: Context, run: Run, ask: Ask, given: string[]): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const lines of piecesOf([...new Set(given)])) {
    const work = asWork({ job: "translate-report", language: ctx.settings.language, lines });
    const answer = await inTime(ctx, run, () => ask(work, translation));
    if (refused(answer)) break;
    for (const [n, line] of lines.entries()) {
      const translated = answer.lines[n]?.trim() ?? "";
      if (answer.lines.length === lines.length && isFaithful(line, translated)) found.set(line, translated);
    }
  }
  return found;
}
