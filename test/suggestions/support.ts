import { calling, finishing, workOf } from "../../local/rehearsal/conversation.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import type { TestDesk } from "../support/desk.ts";

export type Call = [tool: string, input: object];

export const pageWith = (...paragraphs: string[]) =>
  `<html lang="en"><title>A sample</title><body><main>${paragraphs.map((text) => `<p>${text}</p>`).join("")}</main></body></html>`;

/** Has a task's model make one turn of calls for each function, which is given the answers so far and the work. */
export async function play(desk: TestDesk, task: string, ...turns: ((answers: any[], work: any) => Call[])[]) {
  let answers: any[] = [];
  desk.outside.model.answerWith((request) => {
    if (!request.tools) return rehearse(request);
    const results = request.messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
    answers = results.flatMap((block: any) => (block.type === "tool_result" ? JSON.parse(block.content) : []));
    const turn = turns[request.messages.filter(({ role }) => role === "assistant").length];
    return turn ? calling(...turn(answers, workOf(request))) : finishing("done", "Done.");
  });
  const run = await desk.run(task);
  desk.outside.model.answerWith(rehearse);
  return { run, answers, codes: answers.map(({ error = "OK" }) => error) };
}

export const waiting = (desk: TestDesk, kind: string) => desk.list("approval_list", { kind });
