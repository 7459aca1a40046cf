import type { Derivation, Working } from "../../../d1/schema/fact-check.ts";
import { calculate, type Day, dayOf, type Operation, SIGNS, shifted } from "./calculations.ts";
import { exactKindOf } from "./exact-figures.ts";
import { hedgeOf } from "./hedges.ts";
import { nameOf, type Stated, tellsOfDecrease, unstated } from "./numbers.ts";
import { isSpread, looksLikeYear, type Quantity, quantitiesIn, type Wording } from "./quantities.ts";
import { type Amount, amountOf, inUnitOf, isClose, roundsTo } from "./rounding.ts";
import { PERCENT } from "./units.ts";
import { isReordered } from "./visible.ts";

/** What a claim's figures may rest on. */
export interface Grounds {
  stated: Stated;
  /** How the checker says that the figures follow. Without a checker every quoted figure is tried, and nothing is calculated. */
  named?: Derivation[];
  /** The languages of the quotes, in which the named figures are written. */
  languages?: string[];
  /** How many sources the claim cites, and how many its article does. */
  counts?: number[];
}

type Step = Omit<Working, "figure">;

/** Between the two figures of "12 of 100" or "one in five". */
const OUT_OF = /^(?: \p{L}+)? (?:of|in|out of|von|sur|su)(?: every| je)? $/iu;
const EVERY = /\bjede[mnrs]? $/i;

const magnitude = (value: string) => value.replace(/^-|%$/g, "");
const isWrittenAs = (quantity: Quantity, written: Quantity) =>
  written.gives.some((value) => magnitude(value) === magnitude(quantity.gives[0] ?? "")) &&
  (!written.unit || !quantity.unit || written.unit === quantity.unit);

/** Works out the figures of one claim that no quote states as they stand. */
class Reckoning {
  readonly #claim: Wording;
  readonly #grounds: Grounds;
  readonly #signs: number[];
  /** For a figure that would follow, what kind of quoted one forbids it. */
  readonly exactKinds = new Map<Quantity, string>();

  constructor(claim: Wording, grounds: Grounds) {
    this.#claim = claim;
    this.#grounds = grounds;
    this.#signs = tellsOfDecrease(claim) ? [1, -1] : [1];
  }

  stepTo(figure: Quantity): Step | undefined {
    const { stated, named } = this.#grounds;
    if (!named) return this.#rounded(figure, stated.all);
    for (const derivation of named) {
      const parts = quantitiesIn({ text: derivation.figure, language: this.#claim.language });
      const step = parts.some((part) => isWrittenAs(figure, part) || part.gives[0] === figure.firstFigure)
        ? this.#follow(figure, derivation, parts)
        : undefined;
      if (step) return step;
    }
    // An exact conversion takes no allowance, so nobody needs to name it.
    const equal = stated.all.filter((quoted) => {
      const [value, said] = [inUnitOf(figure, quoted), amountOf(figure)?.value];
      return value !== undefined && said !== undefined && isClose(Math.abs(value), Math.abs(said));
    });
    return this.#rounded(figure, equal);
  }

  #follow(figure: Quantity, { how, from }: Derivation, parts: Quantity[]): Step | undefined {
    if (how === "count") return this.#counted(figure);
    const mayBeDate = figure.isDate || looksLikeYear(figure) || !(figure.unit || figure.counted);
    if (how === "date") return mayBeDate ? this.#dated(parts, from) : undefined;
    if (how !== "rounded") return this.#calculated(figure, how, from);
    return from.length === 1 ? this.#rounded(figure, this.#quoted(from[0] ?? "")) : undefined;
  }

  #readings(written: string): Quantity[][] {
    return (this.#grounds.languages ?? []).map((language) => quantitiesIn({ text: written, language }));
  }

  /** The quoted figures that are written so. */
  #quoted(written: string): Quantity[] {
    const readings = this.#readings(written).flatMap((parts) => parts.find((part) => amountOf(part)) ?? []);
    return this.#grounds.stated.all.filter((quoted) => readings.some((reading) => isWrittenAs(quoted, reading)));
  }

  #rounded(figure: Quantity, candidates: Quantity[]): Step | undefined {
    const said = amountOf(figure);
    for (const quoted of candidates) {
      const [value, source] = [inUnitOf(figure, quoted), amountOf(quoted)];
      if (value === undefined || !said || !source) continue;
      const sign = this.#signs.find((sign) => roundsTo(sign * value, figure, { hedges: true }));
      const isExact = sign !== undefined && isClose(sign * value, said.value);
      const exactKind = sign && !isExact ? exactKindOf(quoted) : undefined;
      if (exactKind) this.exactKinds.set(figure, exactKind);
      if (!sign || exactKind) continue;
      const isConverted = source.unit !== undefined && said.unit !== undefined && source.unit !== said.unit;
      // The same figure in the same unit has been judged already, as it stands.
      if (isExact && !isConverted && !figure.firstFigure) continue;
      const steps = [this.#shown(source), ...(isConverted ? [this.#shown({ value, unit: said.unit })] : [])];
      const result = figure.firstFigure ? figure.withUnit : this.#shown({ ...said, value: sign * said.value });
      if (isExact && isConverted) return { how: "converted", shown: steps.join(" = ") };
      if (isExact) return { how: "converted", shown: `${steps[0]} = ${result}` };
      return { how: isConverted ? "converted" : "rounded", shown: `${steps.join(" = ")} ≈ ${result}` };
    }
  }

  #calculated(figure: Quantity, how: Operation, from: string[]): Step | undefined {
    const operands: Quantity[] = [];
    for (const written of from) {
      const operand = this.#quoted(written).find((quoted) => !operands.includes(quoted) && !isSpread(quoted));
      if (!operand) return undefined;
      operands.push(operand);
    }
    const said = amountOf(figure);
    const result = said && calculate(how, operands, said.unit);
    if (!said || !result || (result.unit && !said.unit && figure.counted)) return undefined;
    // Which of two is the larger, the claim says in words.
    const signs = how === "difference" && said.value > 0 ? [1, -1] : this.#signs;
    const sign = signs.find((sign) => roundsTo(sign * result.value, figure, { hedges: false }));
    if (!sign) return undefined;
    const terms = operands.flatMap((operand) => amountOf(operand) ?? []);
    const sum = terms.map((term, n) => (n > 0 && term.value < 0 ? `(${this.#shown(term)})` : this.#shown(term)));
    const [exact, rounded] = [this.#shown(result), this.#shown({ ...result, value: sign * said.value })];
    return { how, shown: `${sum.join(` ${SIGNS[how]} `)} = ${exact}${rounded === exact ? "" : ` ≈ ${rounded}`}` };
  }

  #counted(figure: Quantity): Step | undefined {
    const { value = 0, unit } = amountOf(figure) ?? {};
    return !unit && value > 0 && this.#grounds.counts?.includes(value)
      ? { how: "count", shown: `${value}` }
      : undefined;
  }

  #dated(parts: Quantity[], [date = "", period = "", ...more]: string[]): Step | undefined {
    const { byValue } = this.#grounds.stated;
    const isQuoted = (reading: Quantity[]) => reading.every(({ gives }) => byValue.has(gives[0] ?? ""));
    const start = dayOf(this.#readings(date).find(isQuoted) ?? []);
    const length = this.#quoted(period).flatMap((quoted) => (quoted.unit && amountOf(quoted)) || [])[0];
    const said = dayOf(parts);
    if (!start || !length || !said || more.length > 0) return undefined;
    for (const sign of [1, -1]) {
      const end = shifted(start, { ...length, value: sign * length.value });
      if (end?.year === said.year && (said.month ?? end.month) === end.month && (said.day ?? end.day) === end.day)
        return { how: "date", shown: `${iso(start)} ${sign > 0 ? "+" : "−"} ${this.#shown(length)} = ${iso(end)}` };
    }
  }

  #shown({ value, unit }: Amount): string {
    const { language } = this.#claim;
    const isTime = unit?.measure === "time";
    const number = new Intl.NumberFormat(/^[a-z]{2,3}/i.exec(language)?.[0] ?? "en", {
      maximumFractionDigits: 2,
      maximumSignificantDigits: 4,
      roundingPriority: "morePrecision",
      useGrouping: "min2",
      ...(isTime && { style: "unit", unit: unit.symbol, unitDisplay: "long" }),
    })
      .format(value)
      .replace("-", "−");
    if (!unit || isTime) return number;
    return unit === PERCENT && language.startsWith("en") ? `${number}%` : `${number} ${unit.symbol}`;
  }
}

const iso = ({ year, month, day }: Day) =>
  [year, month, day].flatMap((part) => (part ? String(part).padStart(2, "0") : [])).join("-");

function shareOf(first: Quantity, above: number, below: number, withUnit: string): Quantity {
  const value = Number(((100 * above) / below).toPrecision(12));
  const reading = { needs: [`${value}%`], gives: [`${value}`], unit: PERCENT, step: 100 / below };
  return { ...first, ...reading, withUnit, firstFigure: first.gives[0] };
}

/** "12 of 100", "one in five" and "jede fünfte" as the shares that they are, by where each of their figures starts. */
function frequenciesIn(claim: Wording): Map<number, Quantity> {
  const figures = quantitiesIn(claim).filter((figure) => amountOf(figure));
  const shares = new Map<number, Quantity>();
  for (const [n, whole] of figures.entries()) {
    const [part, every] = [figures[n - 1], EVERY.exec(whole.left)?.[0]];
    if (every && !whole.unit && Number(whole.gives[0]) > 1) {
      const left = whole.left.slice(0, -every.length);
      shares.set(whole.start, shareOf({ ...whole, left }, 1, Number(whole.gives[0]), every + whole.number));
    }
    const between = part?.right.slice(0, whole.start - part.end) ?? "";
    if (!part || part.unit || whole.unit || !OUT_OF.test(between)) continue;
    const [above, below] = [Number(part.gives[0]), Number(whole.gives[0])];
    if (!(above < below) || (above !== 1 && !/^10+$/.test(`${below}`))) continue;
    for (const { start } of [part, whole])
      shares.set(start, shareOf(part, above, below, part.number + between + whole.number));
  }
  return shares;
}

/** The figures of a claim that its grounds do not bear out, and the working for those that they do not state as they stand. */
export function bearOut(
  claim: Wording,
  grounds: Grounds,
  open: Quantity[] = unstated(claim, grounds.stated),
): { missing: { figure: string; exactKind?: string }[]; working: Working[] } {
  const missing = new Map<string, string | undefined>();
  const working = new Map<string, Working>();
  const reckoning = open.length > 0 && !isReordered(claim.text, claim.language) && new Reckoning(claim, grounds);
  const frequencies = reckoning ? frequenciesIn(claim) : undefined;
  for (const figure of open) {
    const [found] = [frequencies?.get(figure.start), figure].flatMap((reading) => {
      const step = reading && reckoning && reckoning.stepTo(reading);
      return step ? { figure: (hedgeOf(reading)?.words ?? "") + reading.withUnit, ...step } : [];
    });
    if (found) working.set(found.shown, working.get(found.shown) ?? found);
    else
      missing.set(
        nameOf(figure, grounds.stated),
        exactKindOf(figure) ?? (reckoning ? reckoning.exactKinds.get(figure) : undefined),
      );
  }
  return {
    missing: Array.from(missing, ([figure, exactKind]) => ({ figure, exactKind })),
    working: [...working.values()],
  };
}
