import type { Answer, CheckedClaim } from "../../../d1/schema/editorial.ts";
import { chunksOf } from "../../base/chunks.ts";
import { hashOf, idOf } from "../../base/ids.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import type { Claim } from "./claims.ts";
import { type Answers, CLOSING, judge, NO_ANSWER, numberFaults, restsOnSeveral, slipsIn, type Text } from "./judge.ts";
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

const keptId = (claim: Claim, scope: string) => idOf("v", claim.key, scope);
const scopesOf = (claim: Claim) => [...claim.sources, CLOSING];

/** One fact check. It asks only what has not been answered before, and stores each answer as it comes. */
class Check {
  readonly #examiner: Examiner;
  readonly #claims: Claim[];
  readonly #kept: Map<string, Kept>;

  constructor(examiner: Examiner, claims: Claim[], kept: Kept[]) {
    this.#examiner = examiner;
    this.#claims = [...new Map(claims.map((claim) => [claim.key, claim])).values()];
    this.#kept = new Map(kept.map((one) => [one.id, one]));
  }

  answersOn(claim: Claim): Answers {
    return new Map(scopesOf(claim).map((scope) => [scope, this.#kept.get(keptId(claim, scope))?.answer ?? NO_ANSWER]));
  }

  /** Asks about these claims once, and keeps the answers. */
  async #settle(
    scope: string,
    basis: string,
    open: Claim[],
    ask: (claims: Claim[]) => Promise<Answer[] | Refusal>,
  ): Promise<Refusal | undefined> {
    for (const some of chunksOf(open, CLAIMS_PER_ASK)) {
      const answers = await ask(some);
      if (refused(answers)) return answers;
      const kept = some.map((claim, n) => ({
        id: keptId(claim, scope),
        basis,
        answer: answers[n] ?? NO_ANSWER,
        tries: this.#tries(claim, scope, basis) + 1,
      }));
      const no = await this.#examiner.keep(kept);
      if (no) return no;
      for (const one of kept) this.#kept.set(one.id, one);
    }
  }

  #tries(claim: Claim, scope: string, basis: string): number {
    const kept = this.#kept.get(keptId(claim, scope));
    return kept?.basis === basis ? kept.tries : 0;
  }

  /** What the checker could mend by quoting better. */
  #slips(claim: Claim, source: string): string {
    const answer = this.answersOn(claim).get(source) ?? NO_ANSWER;
    const alone = claim.sources.length === 1 && answer.verdict === "supported";
    const slips = [...slipsIn(claim, source, answer), ...(alone ? numberFaults(claim, answer.quotes) : [])];
    return slips.map(({ message }) => message).join(" ");
  }

  async againstSource(id: string): Promise<Refusal | undefined> {
    const stillOpen = () =>
      this.#claims.filter(
        (claim) => claim.sources.includes(id) && this.#tries(claim, id, "") < TRIES && this.#slips(claim, id),
      );
    const source = stillOpen().length > 0 ? await this.#examiner.read(id) : undefined;
    if (!source || refused(source)) return source;
    const hint = (claim: Claim) => (this.#tries(claim, id, "") > 0 ? this.#slips(claim, id) : undefined);
    for (let open = stillOpen(); open.length > 0; open = stillOpen()) {
      const no = await this.#settle(id, "", open, (some) =>
        askOnSource(this.#examiner.ask, source, some, some.map(hint)),
      );
      if (no) return no;
    }
  }

  /** The rest is judged by the quotes that have held. A failure is asked about again only when those have changed. */
  againstEvidence(): Promise<Refusal | undefined> {
    const joint = (claim: Claim) => restsOnSeveral(claim, this.answersOn(claim));
    const held = this.#claims.flatMap((claim) => {
      const { faults, quotes } = judge(claim, this.answersOn(claim));
      return claim.kind === "cited" && (faults.length === 0 || joint(claim))
        ? quotes.map((found) => ({ found, claim: claim.text }))
        : [];
    });
    const evidence = [...new Map(held.map((one) => [`${one.found.source} ${one.found.quote}`, one])).values()];
    const basis = hashOf(JSON.stringify(evidence));
    const cited = new Set(this.#claims.flatMap(({ sources }) => sources));
    const open = this.#claims.filter((claim) => {
      if ((claim.kind === "cited" && !joint(claim)) || this.#tries(claim, CLOSING, basis) > 0) return false;
      const { faults, quotes } = judge(claim, this.answersOn(claim));
      return faults.length > 0 || quotes.some(({ source }) => !cited.has(source));
    });
    return this.#settle(CLOSING, basis, open, (some) => askOnEvidence(this.#examiner.ask, evidence, some));
  }
}

/** Has each claim checked against each source that it cites, then the rest against what was found, and decides them all. */
export async function checkClaims(examiner: Examiner, claims: Claim[]): Promise<CheckedClaim[] | Refusal> {
  const ids = claims.flatMap((claim) => scopesOf(claim).map((scope) => keptId(claim, scope)));
  const check = new Check(examiner, claims, await examiner.recall(ids));
  for (const some of chunksOf([...new Set(claims.flatMap(({ sources }) => sources))], SOURCES_AT_ONCE)) {
    const no = (await Promise.all(some.map((source) => check.againstSource(source)))).find(Boolean);
    if (no) return no;
  }
  return (await check.againstEvidence()) ?? claims.map((claim) => judge(claim, check.answersOn(claim)));
}
