import type { Answer, CheckedClaim, Quote } from "../../../d1/schema/fact-check.ts";
import { isEntryId } from "../glossary/ids.ts";
import { excerpt } from "../guards/finding.ts";
import { type Answers, CLOSING, NO_ANSWER, QUOTES } from "./answers.ts";
import type { Claim } from "./claims.ts";
import { checkFigures, type Support } from "./figures.ts";
import { passageOf } from "./standing.ts";

type Fault = CheckedClaim["faults"][number];

export const DECLINED = "DECLINED";

const DENIAL =
  /(?<!\p{L})(?:not?|never|neither|nor|none|cannot|false(?:ly)?|untrue|wrong(?:ly)?|myth|den(?:y|ie[sd])|refut\p{L}+|nichts?|nie|kein\p{L}*|weder|falsch|irrtum|bestr[ei]+t\p{L}*|ne|pas|aucune?|faux|non|nessun[ao]?|falso)(?!\p{L})|n['’]t\b/iu;

const fault = (code: string, message: string): Fault => ({ code, message });
const words = new Intl.Segmenter("en", { granularity: "word" });
const answerOn = (answers: Answers, scope: string) => answers.get(scope) ?? NO_ANSWER;

function quoteFault(claim: Claim, { quote, record, source }: Quote): Fault | undefined {
  if (record || isEntryId(source)) return undefined;
  if (quote.length > QUOTES.maxCharacters)
    return fault("QUOTE_TOO_LONG", `${excerpt(quote)} is over ${QUOTES.maxCharacters} characters long.`);
  const wordCount = [...words.segment(quote)].filter(({ isWordLike }) => isWordLike).length;
  if ((quote.length < QUOTES.minCharacters || wordCount < QUOTES.minWords) && quote !== claim.text)
    return fault("TRIVIAL_QUOTE", `${excerpt(quote)} is too short to show anything.`);
}

/** Whether the checker found the source silent, and the claim is one that can say so. */
const tellsOfSilence = (claim: Claim, { verdict }: Answer) =>
  verdict === "silent" &&
  (DENIAL.test(claim.text) || /\b(?:unclear|unknown|silent|offen|unklar|unbekannt|fehl\p{L}+)/iu.test(claim.text));

/** What is wrong with the checker's own work on a claim and one of its sources. */
export function slipsIn(claim: Claim, source: string, answer: Answer): Fault[] {
  const { verdict, quotes, notFound } = answer;
  if (verdict === null) return verdictFaults(answer);
  if (verdict !== "supported" && verdict !== "partly" && verdict !== "no_claim") return [];
  const own = quotes.filter((quote) => quote.source === source);
  return [
    ...notFound.map((given) => fault("QUOTE_NOT_FOUND", `${excerpt(given)} is not in ${source}.`)),
    ...own.flatMap((quote) => quoteFault(claim, quote) ?? []),
    ...(own.length + notFound.length === 0 ? [fault("NO_QUOTE", `The checker gave no quote from ${source}.`)] : []),
  ];
}

function verdictFaults({ verdict, reason, declined }: Answer, speaker = "The source"): Fault[] {
  if (declined) return [fault(DECLINED, declined)];
  if (verdict === null) return [fault("NO_VERDICT", "The checker gave no verdict.")];
  if (verdict === "supported") return [];
  const because = (code: string, message: string) => [fault(code, `${message} ${reason}`.trim())];
  if (verdict === "contradicted") return because("CONTRADICTED", `${speaker} says otherwise.`);
  if (verdict === "not_a_definition") return because("NOT_A_DEFINITION", "A glossary entry only defines.");
  return because("UNSUPPORTED", `${speaker} does not say ${verdict === "partly" ? "all of " : ""}this.`);
}

const quotesOf = (claim: Claim, answers: Answers) =>
  claim.sources.flatMap((source) => answerOn(answers, source).quotes.filter((quote) => quote.source === source));

/** What is wrong by each source alone. */
function sourceFaults(claim: Claim, answers: Answers): Fault[] {
  return claim.sources.flatMap((source) => {
    const answer = answerOn(answers, source);
    const slips = slipsIn(claim, source, answer);
    const helps = answer.verdict === "partly" && (claim.sources.length > 1 || isEntryId(source) || answer.carried);
    return slips.length > 0 || helps || tellsOfSilence(claim, answer) ? slips : verdictFaults(answer);
  });
}

/**
 * Why a claim that cites still needs the closing question. `joint`: no source bears out all of it, so it takes a look at
 * them together, or one of them was not read again. `cut`: a quote leaves out a denial that its sentence has.
 */
export function closingNeed(claim: Claim, answers: Answers): "joint" | "cut" | undefined {
  if (claim.sources.length === 0 || sourceFaults(claim, answers).length > 0) return undefined;
  if (claim.sources.some((source) => answerOn(answers, source).carried)) return "joint";
  const verdicts = claim.sources.map((source) => answerOn(answers, source).verdict);
  if (verdicts.includes("partly") && !verdicts.includes("supported")) return "joint";
  return quotesOf(claim, answers).some(({ before, after }) => DENIAL.test(`${before} ${after}`)) ? "cut" : undefined;
}

function citedFaults(claim: Claim, answers: Answers): Fault[] {
  const closing = answerOn(answers, CLOSING);
  const need = closingNeed(claim, answers);
  if (need === "joint") return verdictFaults(closing, claim.kind === "explained" ? "The glossary" : undefined);
  // The closing question sees less than the source, so only a plain contradiction outweighs the first verdict.
  if (need === "cut" && (closing.verdict === null || closing.verdict === "contradicted")) return verdictFaults(closing);
  return sourceFaults(claim, answers);
}

function uncitedFaults({ kind }: Claim, answer: Answer): Fault[] {
  if (answer.verdict === "no_claim") return [];
  if (kind === "assessment") return verdictFaults(answer, "The rest of the article");
  if (answer.verdict === null) return verdictFaults(answer);
  if (kind === "uncited") return [fault("UNCITED", "It states a fact without a citation.")];
  if (answer.verdict === "supported" && answer.quotes.length === 0)
    return [fault("NO_QUOTE", "The checker gave no quote.")];
  return verdictFaults(answer);
}

/** The quotes and calculations that the checker gave for a claim. */
export function supportOf(claim: Claim, answers: Answers): Required<Pick<Support, "quotes" | "named">> {
  const closing = answerOn(answers, CLOSING);
  const named = [...answers.values()].flatMap(({ figures = [] }) => figures);
  return { quotes: claim.kind === "label" ? closing.quotes : quotesOf(claim, answers), named };
}

/** Decides a claim. The checker's word can fail it, but a figure passes only by what code has found in the sources. */
export function judge(claim: Claim, answers: Answers, article: Pick<Support, "passed" | "counts"> = {}): CheckedClaim {
  const { key, kind, place, text, markers, sources } = claim;
  const support = supportOf(claim, answers);
  const found = sources.length > 0 ? citedFaults(claim, answers) : uncitedFaults(claim, answerOn(answers, CLOSING));
  // The closing question shows whole sentences, so what it decides may rest on any of their figures.
  const isClosing = kind === "label" || closingNeed(claim, answers) === "joint";
  const quotes = support.quotes.map((one) =>
    isClosing ? { ...one, before: "", quote: passageOf(one), after: "" } : one,
  );
  const figures = found.length > 0 ? { faults: found } : checkFigures(claim, { ...support, ...article, quotes });
  const silent = sources.filter((source) => tellsOfSilence(claim, answerOn(answers, source)));
  const [only = "", ...others] = sources.filter((source) => !isEntryId(source));
  const instead = found.length > 0 && others.length === 0 && answerOn(answers, only).instead;
  const remarks = { ...(silent.length > 0 && { silent }), ...(instead && { instead }) };
  return { key, kind, place, text, markers, quotes: support.quotes, ...figures, ...remarks };
}
