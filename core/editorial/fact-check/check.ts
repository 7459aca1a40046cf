import type { Answer, CheckedClaim, Omission } from "../../../d1/schema/fact-check.ts";
import { chunksOf } from "../../base/chunks.ts";
import { hashOf, idOf } from "../../base/ids.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import { sideBySide } from "../../work/side-by-side.ts";
import { isEntryId } from "../glossary/ids.ts";
import { type Answers, CLOSING, entryAnswer, NO_ANSWER, type Text } from "./answers.ts";
import { carriedAnswers, type Earlier, LONG_SOURCE } from "./carried.ts";
import type { Claim } from "./claims.ts";
import { countsOf, decideAll, evidenceIn, quoteId } from "./closing.ts";
import { checkFigures } from "./figures.ts";
import { closingNeed, slipsIn, supportOf } from "./judge.ts";
import { askOnEvidence, askOnSource } from "./questions.ts";

/** The checker gets a second try at a claim where its own quotes were at fault. */
const TRIES = 2;
const CLAIMS_PER_ASK = 40;
const SOURCES_AT_ONCE = 4;

export interface Kept {
  id: string;
  answer: Answer;
  tries: number;
  basis: string;
}

/** Where a check gets its sources and keeps what it has paid for. */
export interface Examiner {
  ask: Ask;
  read(source: string): Promise<Text | Refusal>;
  recall(ids: string[]): Promise<Kept[]>;
  keep(answers: Kept[]): Promise<Refusal | undefined>;
}

/** What one fact check found. */
export interface CheckResult {
  claims: CheckedClaim[];
  omissions: Omission[];
}

const keptId = (key: string, scope: string) => idOf("v", key, scope);
const scopesOf = (claim: Claim) => [...claim.sources, CLOSING];

/** One fact check. It asks only what has not been answered before, and stores each answer as it comes. */
class Check {
  readonly #examiner: Examiner;
  readonly #claims: Claim[];
  readonly #sources: Set<string>;
  /** Without one, nobody looks for omissions. */
  readonly #articleId: string | undefined;
  readonly #kept = new Map<string, Kept>();
  /** Only after the writer's correction, and only until it has been tried. */
  #earlier: Earlier | undefined;
  /** By source: the claims whose answers are carried over, and what to store once all of them stand. */
  readonly #carried = new Map<string, { claims: Claim[]; kept: Kept[] }>();

  constructor(examiner: Examiner, claims: Claim[], articleId: string | undefined, earlier?: Earlier) {
    this.#examiner = examiner;
    this.#earlier = earlier;
    this.#claims = [...new Map(claims.map((claim) => [claim.key, claim])).values()];
    this.#sources = new Set(claims.flatMap(({ sources }) => sources));
    this.#articleId = articleId;
  }

  /** Asks all that is open. */
  async run(): Promise<Refusal | undefined> {
    const ids = this.#claims.flatMap((claim) => scopesOf(claim).map((scope) => keptId(claim.key, scope)));
    for (const one of await this.#examiner.recall([...ids, ...this.#omissionIds()])) this.#kept.set(one.id, one);
    return (await this.#ask([...this.#sources])) ?? this.#settleCarried();
  }

  async #ask(sources: string[]): Promise<Refusal | undefined> {
    const no = await sideBySide(sources, SOURCES_AT_ONCE, (source) => this.#againstSource(source));
    return no ?? this.#againstEvidence();
  }

  /** No claim fails by a comparison alone. Where one does not stand, its source is read again. */
  async #settleCarried(): Promise<Refusal | undefined> {
    if (this.#carried.size === 0) return undefined;
    const decided = decideAll(this.#claims, (claim) => this.answersOn(claim));
    const failed = new Set(decided.filter(({ faults }) => faults.length > 0).map(({ key }) => key));
    const { stand = [], fall = [] } = Object.groupBy(this.#carried, ([, { claims }]) =>
      claims.some(({ key }) => failed.has(key)) ? "fall" : "stand",
    );
    for (const [source, { claims }] of fall) for (const { key } of claims) this.#kept.delete(keptId(key, source));
    this.#earlier = undefined;
    const no = await this.#keep(stand.flatMap(([, { kept }]) => kept));
    return no ?? (fall.length > 0 ? this.#ask(fall.map(([source]) => source)) : undefined);
  }

  /** Takes the earlier check's accepted wordings for the open claims of a long source, if it has one for each. */
  #carry({ id, pages }: Text, open: Claim[], basis: string): boolean {
    const isUnasked = open.every(({ key }) => !this.#kept.has(keptId(key, id)));
    const earlier = isUnasked && pages.join("").length > LONG_SOURCE && this.#earlier;
    const answers = earlier && carriedAnswers(id, open, this.#claims, earlier);
    if (!answers) return false;
    const kept = this.#answered(open, id, "", answers);
    for (const one of kept) this.#kept.set(one.id, one);
    const nothingOmitted = { id: keptId(this.#articleId ?? "", id), basis, tries: 1, answer: NO_ANSWER };
    this.#carried.set(id, { claims: open, kept: [...kept, nothingOmitted] });
    return true;
  }

  answersOn(claim: Claim): Answers {
    return new Map(
      scopesOf(claim).map((scope) => [scope, this.#kept.get(keptId(claim.key, scope))?.answer ?? NO_ANSWER]),
    );
  }

  omissions(): Omission[] {
    return this.#omissionIds().flatMap((id) => this.#kept.get(id)?.answer.omissions ?? []);
  }

  #omissionIds(): string[] {
    const articleId = this.#articleId;
    return articleId ? Array.from(this.#sources, (source) => keptId(articleId, source)) : [];
  }

  async #keep(kept: Kept[]): Promise<Refusal | undefined> {
    for (const one of kept) this.#kept.set(one.id, one);
    return this.#examiner.keep(kept);
  }

  #answered(claims: Claim[], scope: string, basis: string, answers: Answer[]): Kept[] {
    return claims.map((claim, n) => ({
      id: keptId(claim.key, scope),
      basis,
      answer: answers[n] ?? NO_ANSWER,
      tries: this.#tries(claim, scope, basis) + 1,
    }));
  }

  /**
   * A model that declines will decline again, so these claims fail and the check goes on. That is not stored:
   * the next check may have another model. Any other refusal ends the check.
   */
  #unlessDeclined(no: Refusal, claims: Claim[], scope: string, what: string): Refusal | undefined {
    if (no.code !== "MODEL_REFUSED") return no;
    const answer = { ...NO_ANSWER, declined: `It could not be checked against ${what}: ${no.message}` };
    for (const one of this.#answered(claims, scope, "", [])) this.#kept.set(one.id, { ...one, answer });
  }

  #tries(claim: Claim, scope: string, basis: string): number {
    const kept = this.#kept.get(keptId(claim.key, scope));
    return kept?.basis === basis ? kept.tries : 0;
  }

  /** What the checker could mend by quoting better, or by naming where a figure comes from. */
  #slips(claim: Claim, source: string): string {
    const answers = this.answersOn(claim);
    const answer = answers.get(source) ?? NO_ANSWER;
    const alone = claim.sources.filter((id) => !isEntryId(id)).length === 1 && answer.verdict === "supported";
    const figures =
      alone && checkFigures(claim, { ...supportOf(claim, answers), counts: countsOf(claim, this.#sources) });
    return [...slipsIn(claim, source, answer), ...(figures ? figures.faults : [])]
      .map(({ message }) => message)
      .join(" ");
  }

  async #againstSource(id: string): Promise<Refusal | undefined> {
    const isOpen = (claim: Claim) => this.#tries(claim, id, "") < TRIES && this.#slips(claim, id);
    let open = this.#claims.filter((claim) => claim.sources.includes(id) && isOpen(claim));
    const source = open.length > 0 ? await this.#examiner.read(id) : undefined;
    if (!source || refused(source)) return source;
    if (isEntryId(id))
      return this.#keep(
        this.#answered(
          open,
          id,
          "",
          open.map(() => entryAnswer(source)),
        ),
      );

    const told = this.#claims.filter((claim) => claim.place === "title" || claim.sources.includes(id));
    const basis = hashOf(told.map(({ key }) => key).join());
    if (this.#carry(source, open, basis)) return undefined;
    for (; open.length > 0; open = open.filter(isOpen)) {
      // The first question about a wording also asks what it leaves out of the source.
      const articleId =
        this.#articleId && this.#kept.get(keptId(this.#articleId, id))?.basis !== basis && this.#articleId;
      const claims = open.slice(0, CLAIMS_PER_ASK);
      const others = told.filter((claim) => !claims.includes(claim));
      const said = await askOnSource(this.#examiner.ask, source, {
        claims,
        isAskedAgain: open.length > claims.length,
        hints: claims.map((claim) => (this.#tries(claim, id, "") > 0 ? this.#slips(claim, id) : undefined)),
        articleAlsoSays: articleId ? others.map(({ text }) => text) : undefined,
      });
      if (refused(said)) return this.#unlessDeclined(said, open, id, `"${source.title}" (${id})`);
      const answer = { ...NO_ANSWER, omissions: said.omissions };
      const omitted = articleId ? [{ id: keptId(articleId, id), basis, tries: 1, answer }] : [];
      const no = await this.#keep([...this.#answered(claims, id, "", said.answers), ...omitted]);
      if (no) return no;
    }
  }

  /**
   * The rest is judged by the quotes that have held. What failed is asked about again only when those have changed. So are
   * an assessment, which weighs them all, and the labels that may repeat it. Other labels are when a quote of theirs has gone.
   */
  async #againstEvidence(): Promise<Refusal | undefined> {
    const decided = decideAll(this.#claims, (claim) => this.answersOn(claim));
    const needs = this.#claims.map((claim) => closingNeed(claim, this.answersOn(claim)));
    const verdict = this.#claims.filter(({ kind }) => kind === "assessment").map(({ text }) => text);
    const carriedFor = (claim: Claim) => [...this.answersOn(claim).values()].find(({ carried }) => carried)?.carried;
    const evidence = {
      ...evidenceIn(
        decided.filter(({ faults }, n) => this.#claims[n]?.sources.length && (faults.length === 0 || needs[n])),
      ),
      assessment: verdict.length > 0 ? verdict : undefined,
    };
    // A claim that was compared with an accepted wording is asked about anew once its source has been read again.
    const compared = this.#claims.filter(carriedFor).map(({ key }) => key);
    const basis = hashOf(JSON.stringify(evidence) + compared.join());
    const held = new Set(evidence.held.map(({ found }) => quoteId(found)));
    const open = this.#claims.filter((claim, n) => {
      if ((claim.sources.length > 0 && !needs[n]) || this.#tries(claim, CLOSING, basis) > 0) return false;
      const { faults = [], quotes = [] } = decided[n] ?? {};
      const weighsAll = verdict.length > 0 && (claim.kind === "assessment" || claim.kind === "label");
      return weighsAll || faults.length > 0 || quotes.some((quote) => !held.has(quoteId(quote)));
    });
    return sideBySide(chunksOf(open, CLAIMS_PER_ASK), 1, async (claims) => {
      const answers = await askOnEvidence(this.#examiner.ask, evidence, claims, claims.map(carriedFor));
      return refused(answers)
        ? this.#unlessDeclined(answers, claims, CLOSING, "the article's quotes")
        : this.#keep(this.#answered(claims, CLOSING, basis, answers));
    });
  }
}

/**
 * As `checkClaims`, for the claims of an article, of which the checker also says what they leave out.
 * `earlier` is the check that the writer has just corrected it by.
 */
export async function checkWithOmissions(
  examiner: Examiner,
  claims: Claim[],
  articleId: string | undefined,
  earlier?: Earlier,
): Promise<CheckResult | Refusal> {
  const check = new Check(examiner, claims, articleId, earlier);
  return (
    (await check.run()) ?? {
      claims: decideAll(claims, (claim) => check.answersOn(claim)),
      omissions: check.omissions(),
    }
  );
}

/** Has each claim checked against each source that it cites, then the rest against what was found, and decides them all. */
export async function checkClaims(examiner: Examiner, claims: Claim[]): Promise<CheckedClaim[] | Refusal> {
  const result = await checkWithOmissions(examiner, claims, undefined);
  return refused(result) ? result : result.claims;
}
