import { z } from "zod";
import { type Answer, type Quote, VERDICTS } from "../../../d1/schema/editorial.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { asWork } from "../../model/ask.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import type { Claim } from "./claims.ts";
import { NO_ANSWER, QUOTES, readAnswer, type Text } from "./judge.ts";

/** Of a longer source the checker gets the parts that share most words with the claims. */
const MAX_SOURCE_CHARACTERS = 300_000;
const PART_CHARACTERS = 6000;

// The evidence comes before the verdict, so that the verdict is given in view of it.
const ruling = { reason: z.string().describe("Empty if it is supported or no claim"), verdict: z.enum(VERDICTS) };
const onSource = z.object({
  language: z.string().describe("The language that the source is written in, as a tag such as en"),
  claims: z.array(z.object({ n: z.int(), quotes: z.array(z.string()), ...ruling })),
});
const onEvidence = z.object({ claims: z.array(z.object({ n: z.int(), evidence: z.array(z.int()), ...ruling })) });

/** Each claim's one ruling, read. A claim with none, or with two, has no verdict. */
function answersTo<Ruling extends { n: number }>(
  claims: Claim[],
  rulings: Ruling[],
  read: (ruling: Ruling) => Answer,
): Answer[] {
  return claims.map((_, n) => {
    const [only, ...more] = rulings.filter((one) => one.n === n + 1);
    return only && more.length === 0 ? read(only) : NO_ANSWER;
  });
}

function shownText({ pages }: Text, claims: Claim[]): string {
  const whole = pages.join("\n");
  if (whole.length <= MAX_SOURCE_CHARACTERS) return whole;
  const wanted = [...new Set(claims.flatMap(({ text }) => text.toLowerCase().match(/\p{L}{5,}|\d[\d.,]+/gu) ?? []))];
  const parts = Array.from({ length: Math.ceil(whole.length / PART_CHARACTERS) }, (_, n) => {
    const text = whole.slice(n * PART_CHARACTERS, (n + 1) * PART_CHARACTERS);
    const lower = text.toLowerCase();
    return { n, text, hits: wanted.filter((word) => lower.includes(word)).length };
  });
  const best = parts
    .sort((a, b) => b.hits - a.hits)
    .slice(0, MAX_SOURCE_CHARACTERS / PART_CHARACTERS)
    .sort((a, b) => a.n - b.n);
  return best
    .map(({ n, text }, at) => (n === (best[at - 1]?.n ?? -1) + 1 ? text : `\n[…]\n${text}`))
    .join("")
    .toWellFormed();
}

/** A stranger's text between tags that it cannot close. */
const fenced = (tag: string, text: string) =>
  `<${tag}>\n${text.replace(/<(?=\/?(source|extraction|work)\b)/gi, "‹")}\n</${tag}>`;

/** Asks about some claims and one source. `hints` say what was wrong with the checker's last answer on a claim. */
export async function askOnSource(
  ask: Ask,
  source: Text,
  claims: Claim[],
  hints: (string | undefined)[],
): Promise<Answer[] | Refusal> {
  const stable = [
    fenced("source", shownText(source, claims)),
    source.extraction && fenced("extraction", source.extraction),
  ];
  const work = {
    job: "check-source",
    source: source.title,
    claims: claims.map(({ text, context, sources }, n) => ({
      n: n + 1,
      claim: text,
      context,
      citesOthersToo: sources.length > 1 || undefined,
      yourLastAnswerFailed: hints[n],
    })),
  };
  const said = await ask(
    [
      { type: "text", text: stable.filter(Boolean).join("\n\n"), cache_control: { type: "ephemeral" } },
      { type: "text", text: asWork(work) },
    ],
    onSource,
  );
  if (refused(said)) return said;
  const language = source.language ?? /^[a-z]{2,3}(-[A-Z]{2})?$/.exec(said.language)?.[0] ?? "en";
  return answersTo(claims, said.claims, (one) => readAnswer(one, source, language));
}

/** A quote that code has found, and the claim that it was given for, which says what it is about. */
interface Held {
  found: Quote;
  claim: string;
}

/** Asks about claims that cite nothing, or rest on several sources, in view of the quotes that code has found. */
export async function askOnEvidence(ask: Ask, evidence: Held[], claims: Claim[]): Promise<Answer[] | Refusal> {
  const work = {
    job: "check-rest",
    language: claims[0]?.language,
    evidence: evidence.map(({ found: { source, language, quote }, claim }, n) => ({
      n: n + 1,
      source,
      language,
      quote,
      quotedFor: claim,
    })),
    claims: claims.map(({ kind, text, context, sources }, n) => ({
      n: n + 1,
      kind,
      claim: text,
      context,
      sources: kind === "cited" ? sources : undefined,
    })),
  };
  const said = await ask(asWork(work), onEvidence);
  if (refused(said)) return said;
  return answersTo(claims, said.claims, ({ verdict, reason, evidence: named }) => ({
    verdict,
    reason: reason.slice(0, 500),
    quotes: [...new Set(named)].slice(0, QUOTES.most).flatMap((n) => evidence[n - 1]?.found ?? []),
    notFound: [],
  }));
}
