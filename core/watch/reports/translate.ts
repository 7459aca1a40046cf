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

const FIXED = /\d+|\S*(?:@|:\/\/|www\.)\S*\w/g;

/** Whether a translation has the numbers and addresses of its line, and no others. */
export function isFaithful(line: string, translated: string): boolean {
  const fixedIn = (text: string) => [...new Set(text.match(FIXED))].sort().join(" ");
  return translated !== "" && translated.length <= 2 * line.length + 40 && fixedIn(line) === fixedIn(translated);
}

/** These lines in the owner's language, by line. One that the model does not translate, or not faithfully, is left out. */
export async function translations(ctx: Context, run: Run, ask: Ask, given: string[]): Promise<Map<string, string>> {
  const lines = [...new Set(given)];
  const work = asWork({ job: "translate-report", language: ctx.settings.language, lines });
  const answer = await inTime(ctx, run, () => ask(work, translation));
  const translated = refused(answer) || answer.lines.length !== lines.length ? [] : answer.lines;
  const pairs = lines.map((line, n) => [line, translated[n]?.trim() ?? ""] as const);
  return new Map(pairs.filter(([line, text]) => isFaithful(line, text)));
}
