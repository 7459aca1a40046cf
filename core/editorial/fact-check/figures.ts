import type { CheckedClaim, Derivation, Quote } from "../../../d1/schema/fact-check.ts";
import { bearOut } from "../claims/arithmetic.ts";
import { hedgeOf } from "../claims/hedges.ts";
import { type Stated, statedValues, unstated } from "../claims/numbers.ts";
import type { Quantity, Wording } from "../claims/quantities.ts";
import { isReordered } from "../claims/visible.ts";
import type { Claim } from "./claims.ts";

/** All that the figures of a claim may rest on. */
export interface Support {
  quotes?: Quote[];
  named?: Derivation[];
  /** The figures of claims that have passed, which it may repeat. */
  passed?: Stated;
  counts?: number[];
}

/** How a slug's "3-5" may be meant: two figures, a decimal, a thousand or a range. */
const SLUG_JOINTS = [" ", "·", "", "-"];
/** An alt text counts what the picture shows: "two cups". */
const isSmallCount = ({ number, gives }: Quantity) => !/\d/.test(number) && Number(gives[0]) <= 12;

/** "Almost 50" bears out "almost 50", and not "50". */
function keepsHedge(figure: Quantity, passed: Quantity): boolean {
  const theirs = hedgeOf(passed)?.hedge;
  return theirs === undefined || theirs === hedgeOf(figure)?.hedge;
}

function readingsOf({ place, text }: Claim): string[] {
  if (place !== "slug") return [text];
  const readings = SLUG_JOINTS.map((joint) =>
    text.replace(/-/g, (_, at: number) => {
      const isJoint = /^\d-\d/.test(text.slice(Math.max(0, at - 1))) && (joint || /^-\d{3}(?!\d)/.test(text.slice(at)));
      return isJoint ? joint : " ";
    }),
  );
  return [...new Set(readings)];
}

function whereMissing({ kind }: Claim, { quotes = [] }: Support): string {
  if (kind === "uncited") return "without a citation";
  return kind === "cited" || quotes.length > 0 ? "in none of its quotes" : "in none of the checked claims";
}

/** What the writer needs to know to mend a figure. */
function whyMissing(figure: Wording, exactKind: string | undefined, stated: Stated, named: Derivation[]): string {
  if (/^\d/.test(figure.text) && unstated({ ...figure, text: `−${figure.text}` }, stated).length === 0)
    return " without its minus sign: keep the sign, or say in words that it fell";
  if (exactKind) return `, and ${exactKind} is never rounded`;
  const isNamed = named.some((one) => one.figure.includes(figure.text));
  return isNamed ? ", and does not follow from the figures named for it" : "";
}

/** The faults of a claim's figures, each read in its own language, and the working of those that are rounded or calculated. */
export function checkFigures(claim: Claim, support: Support): Required<Pick<CheckedClaim, "faults" | "working">> {
  const { language } = claim;
  if (isReordered(claim.text, language)) {
    const message = "It holds an invisible character that shows text in another order. Type it again.";
    return { faults: [{ code: "REORDERED", message }], working: [] };
  }
  const { quotes = [], named = [], passed, counts } = support;
  const stated = statedValues(quotes.map(({ quote, ...rest }) => ({ ...rest, text: quote })));
  const languages = [...new Set([...quotes.map((quote) => quote.language), language])];
  const outcomes = readingsOf(claim).map((text) => {
    const wording = { text, language };
    const notRepeated = passed && new Set(unstated(wording, passed, keepsHedge).map(({ start }) => start));
    const open = unstated(wording, stated).filter(
      (figure) => (notRepeated?.has(figure.start) ?? true) && !(claim.place === "alt" && isSmallCount(figure)),
    );
    return bearOut(wording, { stated, named, languages, counts }, open);
  });
  const { missing = [], working = [] } = outcomes.find((one) => one.missing.length === 0) ?? outcomes[0] ?? {};
  const faults = missing.map(({ figure, exactKind }) => {
    const why = whyMissing({ text: figure, language }, exactKind, stated, named);
    return { code: "NUMBER_MISSING", message: `The number ${figure} stands ${whereMissing(claim, support)}${why}.` };
  });
  return { faults, working };
}

/** The figures of the claims that have passed on a source's word. One that a person overruled is evidence for nothing. */
export function figuresPassed(claims: Pick<CheckedClaim, "text" | "faults" | "kind">[], language: string): Stated {
  const passed = claims.filter(({ faults, kind }) => faults.length === 0 && kind !== "explained");
  return statedValues(passed.map(({ text }) => ({ text, language })));
}
