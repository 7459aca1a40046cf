import { z } from "zod";
import type { Context } from "../../base/context.ts";
import { refused } from "../../base/refusal.ts";
import { addLesson, aLesson, findLessons, lessonsBearingOn, proposeLesson } from "../../governance/lessons.ts";
import type { Question } from "../../model/ask.ts";
import { section } from "./brief.ts";
import type { Playbook } from "./playbook.ts";
import type { Ask } from "./routine.ts";

const lessonField = z.object({
  lesson: z
    .string()
    .optional()
    .describe("Nearly always left out. One or two sentences that would help you on other work: what to do, and why"),
});

/** The question with other tasks' lessons before its last part, where they leave the cached parts as they are. */
async function withFoundLessons(ctx: Context, task: string, question: Question): Promise<Question> {
  const parts = typeof question === "string" ? [{ type: "text" as const, text: question }] : question;
  const last = parts.at(-1);
  const found = last?.type === "text" ? await lessonsBearingOn(ctx, last.text, task) : [];
  if (found.length === 0) return question;
  const lines = found.map((lesson) => `- ${lesson.task}: ${lesson.text}`);
  const text = section("lessons_of_other_tasks", lines);
  return typeof question === "string" ? `${text}\n\n${question}` : parts.toSpliced(-1, 0, { type: "text", text });
}

/**
 * Gives a routine, which can call no tool, the two for lessons if its playbook lists them. Code does the finding, and an
 * answer gets a field in which to propose. A run proposes one lesson at most.
 */
export function learning(ctx: Context, { name, tools }: Playbook, ask: Ask): Ask {
  let hasProposed = false;
  return async <Schema extends z.ZodType>(given: Question, schema: Schema, called?: string) => {
    const question = tools.includes(findLessons.name) ? await withFoundLessons(ctx, name, given) : given;
    if (!tools.includes(addLesson.name) || !(schema instanceof z.ZodObject) || "lesson" in schema.shape)
      return ask(question, schema, called);
    const answered = await ask(question, schema.safeExtend(lessonField.shape), called);
    if (refused(answered)) return answered;
    const { lesson, ...answer } = answered;
    const text = aLesson.safeParse(lesson).data;
    if (text && !hasProposed) {
      hasProposed = true;
      // If too many lessons wait already, this one is dropped. The answer is good all the same.
      await ctx.commit(await proposeLesson(ctx, name, text));
    }
    return answer as z.output<Schema>;
  };
}
