import type { Context } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { oneLine } from "../../base/one-line.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { sentenceEnds } from "../../editorial/claims/sentences.ts";
import { checkClaims } from "../../editorial/fact-check/check.ts";
import type { Claim } from "../../editorial/fact-check/claims.ts";
import { DECLINED } from "../../editorial/fact-check/judge.ts";
import { currentDocument } from "../../governance/documents/documents.ts";
import { type Playbook, playbookPath, storedPlaybook } from "../../runs/playbooks/playbook.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import type { Ground } from "../../suggestions/kind.ts";

export const CHECKER = "fact-checker";
const SOURCE = "their-site";

/** The playbook that checks articles. A check that cannot run has not passed, so without it nothing is drafted. */
export async function checkerPlaybook(ctx: Context): Promise<Playbook | Refusal> {
  const document = await currentDocument(ctx, playbookPath(CHECKER));
  return document
    ? storedPlaybook(document)
    : refusal("NO_CHECKER", `Profiles need ${playbookPath(CHECKER)}. Push it.`);
}

export function claimsIn(paragraph: string, language: string): Claim[] {
  const line = oneLine(paragraph);
  const sentences = sentenceEnds(line, language).map((end, n, ends) => line.slice(ends[n - 1] ?? 0, end).trim());
  return sentences.map((text, n) => ({
    key: idOf("k", text),
    kind: "cited",
    text,
    context: sentences[n - 1] ?? "",
    language,
    sources: [SOURCE],
    markers: [],
  }));
}

/** Puts claims through the articles' fact check, against these pages. Gives what failed. */
export async function failedClaims(
  ask: Ask,
  claims: Claim[],
  pages: Ground[],
  { name, isTheirs }: { name: string; isTheirs: boolean },
): Promise<string[] | Refusal> {
  // A figure in the name needs a quote like any other.
  const texts = [...(isTheirs ? [`This is the website of ${name}.`] : []), ...pages.map(({ text }) => text)];
  const source = { id: SOURCE, title: name, language: pages[0]?.language ?? null, pages: texts, paged: false };
  // No answer is stored: the run's transcript goes with an erasure, and a shared table of answers would not.
  const examiner = { ask, read: async () => source, recall: async () => [], keep: async () => undefined };
  const checked = await checkClaims(examiner, claims);
  if (refused(checked)) return checked;
  // There is only this source, so no other draft would get past a model that declines it.
  const declined = checked.flatMap(({ faults }) => faults).find(({ code }) => code === DECLINED);
  if (declined) return refusal("MODEL_REFUSED", declined.message);
  return checked.flatMap(({ text, faults }) => faults.map(({ code, message }) => `${code} in "${text}": ${message}`));
}
