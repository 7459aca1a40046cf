import { z } from "zod";
import { type Refusal, refusal } from "../base/refusal.ts";

/** How a model changes a long text without writing all of it again. */
export const replacements = z.array(
  z.object({
    find: z.string().min(1).describe("Copied exactly from the text, where it stands once"),
    replace: z.string().describe("Empty to take it out. To add something, repeat the passage beside it"),
  }),
);

/** The text with each passage replaced in turn. One that is not there exactly once is refused with this code. */
export function replaced(text: string, given: z.output<typeof replacements>, code: string): string | Refusal {
  let result = text;
  for (const { find, replace } of given) {
    const pieces = result.split(find);
    if (pieces.length !== 2)
      return refusal(
        code,
        `The passage "${find.slice(0, 80).toWellFormed()}" is in the text ${pieces.length - 1} times, not once.`,
      );
    result = pieces.join(replace);
  }
  return result;
}
