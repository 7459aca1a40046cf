import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import { answering, type Role, textOf } from "./conversation.ts";

/** The work of a routine's question. It comes last, after any source. */
export function jobOf<Work>({
  messages: [first],
  output_config,
}: MessageCreateParams): (Work & { job?: string }) | undefined {
  const last = typeof first?.content === "string" ? first.content : textOf(first?.content.slice(-1));
  const json = output_config?.format && /<work>\n(\{.*\})\n<\/work>$/s.exec(last)?.[1];
  return json ? JSON.parse(json) : undefined;
}

/** Plays one job of a routine, whose answer is JSON. */
export function playing<Work>(job: string, answer: (work: Work, request: MessageCreateParams) => object): Role {
  return {
    plays: (request) => jobOf(request)?.job === job,
    answer: (request) => answering(answer(jobOf<Work>(request) as Work, request)),
  };
}
