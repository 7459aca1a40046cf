import { z } from "zod";
import { type Answer, CALCULATIONS, type Omission, type Quote, VERDICTS } from "../../../d1/schema/fact-check.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { asWork } from "../../model/ask.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import { isEntryId } from "../glossary/ids.ts";
import { MAX_OMISSIONS, NO_ANSWER, QUOTES, quoteIn, readAnswer, type Text } from "./answers.ts";
import { type Claim, isBeside } from "./claims.ts";
import { passageOf } from "./standing.ts";

/** Of a longer source, or of more evidence, the checker gets the parts that share most words with the claims. */
const MAX_SOURCE_CHARACTERS = 300_000;
const PART_CHARACTERS = 6000;

const derivation = z.object({
  figure: z.string().describe("As the claim writes it"),
  how: z.enum(["rounded", ...CALCULATIONS]),
  from: z.array(z.string()).describe("The quoted figures that it comes from, as the quotes write them"),
});
// The evidence comes before the verdict, so that the verdict is given in view of it.
const ruling = {
  figures: z.array(derivation).optional().describe("Each figure of the claim that is rounded, converted or calculated"),
  reason: z.string().describe("Empty if it is supported or no claim"),
  verdict: z.enum(VERDICTS),
};
const onSource = z.object({
  language: z.string().describe("The language that the source is written in, as a tag such as en"),
  claims: z.array(z.object({ n: z.int(), quotes: z.array(z.string()), ...ruling, instead: z.string().optional() })),
  omissions: z
    .array(z.object({ quote: z.string(), point: z.string() }))
    .optional()
    .describe(
      "Only where the work has `articleAlsoSays`: what the article lacks that would change a reader's conclusion",
    ),
});
const onEvidence = z.object({
  claims: z.array(z.object({ n: z.int(), evidence: z.array(z.int()), ...ruling, saysTheSame: z.boolean().optional() })),
});

const keywordsOf = (claims: Claim[]) => [
  ...new Set(claims.flatMap(({ text }) => text.toLowerCase().match(/\p{L}{5,}|\d[\d.,]+/gu) ?? [])),
];

function hitsIn(text: string, keywords: string[]): number {
  const lower = text.toLowerCase();
  return keywords.filter((word) => lower.includes(word)).length;
}

/** A claim's context, unless it only follows on from the claim before it in the list. */
function contextOf({ context }: Claim, previous?: Claim): { context?: string; followsOn?: true } {
  const followsOn = previous && context === `${previous.context} ${previous.text}`.trim();
  return followsOn ? { followsOn } : { context: context || undefined };
}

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
  const wanted = keywordsOf(claims);
  const parts = Array.from({ length: Math.ceil(whole.length / PART_CHARACTERS) }, (_, n) => {
    const text = whole.slice(n * PART_CHARACTERS, (n + 1) * PART_CHARACTERS);
    return { n, text, hits: hitsIn(text, wanted) };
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
  `<${tag}>\n${text.replace(/<(?=\/?(source|record|extraction|work)\b)/gi, "‹")}\n</${tag}>`;

interface SourceQuestion {
  claims: Claim[];
  /** More claims follow at once. Only then does it pay to cache the source, which costs a quarter more. */
  isAskedAgain: boolean;
  /** What was wrong with the checker's last answer on each claim. */
  hints: (string | undefined)[];
  /** What else the article says about this source. With it the checker also looks for omissions. */
  articleAlsoSays?: string[];
}

/** Asks about some claims and one source. */
export async function askOnSource(
  ask: Ask,
  source: Text,
  { claims, isAskedAgain, hints, articleAlsoSays }: SourceQuestion,
): Promise<{ answers: Answer[]; omissions: Omission[] } | Refusal> {
  const shown = shownText(source, claims);
  const inPart = source.abridged || shown !== source.pages.join("\n");
  const stable = [
    fenced("source", shown),
    source.record && fenced("record", source.record),
    source.extraction && fenced("extraction", source.extraction),
  ];
  const work = {
    job: "check-source",
    source: source.title,
    shownInPart: inPart || undefined,
    claims: claims.map((claim, n) => ({
      n: n + 1,
      claim: claim.text,
      ...contextOf(claim, claims[n - 1]),
      citesOthersToo: claim.sources.length > 1 || undefined,
      onlyDefines: claim.defines,
      yourLastAnswerFailed: hints[n],
    })),
    articleAlsoSays,
  };
  const said = await ask(
    [
      {
        type: "text",
        text: stable.filter(Boolean).join("\n\n"),
        cache_control: isAskedAgain ? { type: "ephemeral" } : undefined,
      },
      { type: "text", text: asWork(work) },
    ],
    onSource,
  );
  if (refused(said)) return said;
  const language = source.language ?? /^[a-z]{2,3}(-[A-Z]{2})?$/.exec(said.language)?.[0] ?? "en";
  const unread = {
    verdict: "unsupported",
    reason: "Only a part of it could be read, so nobody can tell what it leaves out.",
  } as const;
  return {
    answers: answersTo(claims, said.claims, (one) =>
      readAnswer(inPart && one.verdict === "silent" ? { ...one, ...unread } : one, source, language),
    ),
    // An omission is a claim about the source, so it too needs words that stand there.
    omissions: (said.omissions ?? []).slice(0, MAX_OMISSIONS).flatMap(({ point, quote: given }) => {
      const quote = given.length <= QUOTES.maxCharacters ? quoteIn(source, given, language) : undefined;
      return quote ? { point: point.slice(0, 500), quote } : [];
    }),
  };
}

/** A quote that code has found, and the claims that it was given for, which say what it is about. */
export interface Held {
  found: Quote;
  claims: string[];
}

export interface Evidence {
  held: Held[];
  /** The claims that rightly say what a source does not report. */
  silences: string[];
  /** The sentences of the assessment, whose conclusion a title may repeat. */
  assessment?: string[];
}

function shownEvidence(held: Held[], claims: Claim[]): Held[] {
  const textOf = (one: Held) => `${passageOf(one.found)} ${one.claims.join(" ")}`;
  if (held.reduce((sum, one) => sum + textOf(one).length, 0) <= MAX_SOURCE_CHARACTERS) return held;
  const wanted = keywordsOf(claims);
  const isOwn = (one: Held) => claims.some(({ text }) => one.claims.includes(text));
  const scored = held.map((one) => ({ one, hits: isOwn(one) ? wanted.length + 1 : hitsIn(textOf(one), wanted) }));
  let room = MAX_SOURCE_CHARACTERS;
  return scored
    .sort((a, b) => b.hits - a.hits)
    .flatMap(({ one }) => {
      room -= textOf(one).length;
      return room >= 0 ? one : [];
    });
}

/** The wording that a claim has to agree with, less what the two have in common. */
function acceptedFor({ text, context }: Claim, accepted: Answer["carried"]): Partial<Answer["carried"]> {
  return (
    accepted && {
      claim: accepted.claim === text ? undefined : accepted.claim,
      context: accepted.context === context ? undefined : accepted.context,
    }
  );
}

/** Asks about claims that no one source decides, in view of the quotes that code has found. `carried` is by claim. */
export async function askOnEvidence(
  ask: Ask,
  { held, silences, assessment }: Evidence,
  claims: Claim[],
  carried: Answer["carried"][],
): Promise<Answer[] | Refusal> {
  const evidence = shownEvidence(held, claims);
  const unchecked = new Set(claims.filter((_, n) => carried[n]).map(({ text }) => text));
  const work = {
    job: "check-rest",
    language: claims[0]?.language,
    evidence: evidence.map(({ found, claims }, n) => ({
      n: n + 1,
      source: found.source,
      glossary: isEntryId(found.source) || undefined,
      language: found.language,
      quote: passageOf(found),
      quotedFor: claims.filter((text) => !unchecked.has(text)).join(" "),
    })),
    alsoChecked: silences.length > 0 ? silences : undefined,
    assessment,
    claims: claims.map((claim, n) => ({
      n: n + 1,
      kind: claim.kind,
      place: isBeside(claim) ? claim.place : undefined,
      certainty: claim.certainty,
      claim: claim.text,
      ...contextOf(claim, claims[n - 1]),
      sources: claim.sources.length > 0 ? claim.sources : undefined,
      accepted: acceptedFor(claim, carried[n]),
    })),
  };
  const said = await ask(asWork(work), onEvidence);
  if (refused(said)) return said;
  return answersTo(claims, said.claims, ({ n, verdict, reason, figures, evidence: named, saysTheSame }) => ({
    // Only the whole source can decide a claim that departs from its accepted wording.
    verdict: carried[n - 1] && !saysTheSame ? null : verdict,
    reason: reason.slice(0, 500),
    quotes: [...new Set(named)].slice(0, QUOTES.most).flatMap((n) => evidence[n - 1]?.found ?? []),
    notFound: [],
    figures,
  }));
}
