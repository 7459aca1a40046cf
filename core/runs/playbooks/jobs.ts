import type { Question } from "../../model/ask.ts";

const PART = /^<job name="([^"\n]*)">\n(.*?)^<\/job>\n*/gms;

/** A prompt without the parts that its playbook marks for other jobs than this question's. A question without a job gets all. */
export function forJobOf(question: Question, system: string): string {
  const last = typeof question === "string" ? question : question.findLast((block) => block.type === "text")?.text;
  const job = /^<work>\n\{"job":"([\w-]+)"/m.exec(last ?? "")?.[1];
  return system.replace(PART, (_, names: string, text: string) =>
    job === undefined || names.split(" ").includes(job) ? `${text}\n` : "",
  );
}
