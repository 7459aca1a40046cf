import { exactKindOf } from "./exact-figures.ts";
import { hedgeOf } from "./hedges.ts";
import { isSpread, isToldAsSpread, type Quantity, unitsOf } from "./quantities.ts";
import { convert, isMoney, PERCENT, type Unit } from "./units.ts";

export interface Amount {
  value: number;
  unit?: Unit;
}

/** What floating point loses. */
const NOISE = 1e-12;
const NUMERIC = /^-?\d+(?:\.\d+)?%?$/;
const PER = /^ ?\/ ?(\p{L}+)/u;

export const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= NOISE * Math.max(Math.abs(a), Math.abs(b));
const isWithin = (distance: number, most: number) => distance <= most * (1 + 1e-9);
const isFraction = ({ needs, gives, percent }: Quantity) =>
  !percent && (needs[1] ?? (needs[0] ? "" : gives[1]))?.endsWith("%");

/** A figure's value. "A third" is a share, and "half an hour" or "1½" is not. Longer figures than a double holds have none. */
export function amountOf(figure: Quantity): Amount | undefined {
  const [first = ""] = figure.gives;
  const isShare = isFraction(figure) && !figure.unit && Number(first) < 1;
  if (!NUMERIC.test(first) || Math.abs(Number.parseFloat(first)) >= 1e14) return undefined;
  if (isShare) return { value: Number(first) * 100, unit: PERCENT };
  // In "2 to 3 million" the last reading of the 2 is the one with the scale.
  const scaled = figure.needs.length === 2 && !isFraction(figure) && /^\s?(?:[-–]|to|bis)/.test(figure.right);
  return { value: Number.parseFloat(scaled ? (figure.needs[1] ?? first) : first), unit: figure.unit };
}

/** The worth of a figure's last digit: 0.1 for "4.0", 1 for "50", 100,000 for "4.8 million". A fraction has no last digit. */
function stepOf(figure: Quantity, value: number): number {
  if (figure.step) return figure.step;
  if (isFraction(figure)) return Number.POSITIVE_INFINITY;
  const digits = Number(/\d(?:[\d.,·'’ʼ\s]*\d)?/.exec(figure.number)?.[0].replace(/\D/g, ""));
  if (digits > 0) return Math.abs(value) / digits;
  return [1e9, 1e6, 1].find((step) => value % step === 0) ?? 0.1;
}

/** A quoted figure in the unit of a claim's; undefined if they are not the same kind of thing. */
export function inUnitOf(figure: Quantity, quoted: Quantity): number | undefined {
  const [ours, theirs] = [amountOf(figure), amountOf(quoted)];
  if (!ours || !theirs || (isSpread(quoted) && !isToldAsSpread(figure))) return undefined;
  if (ours.unit && theirs.unit) {
    const [per, quotedPer] = [figure, quoted].map(({ right }) => PER.exec(right)?.[1]?.toLowerCase());
    const isOtherRate = per && quotedPer && per[0] !== quotedPer[0];
    if (isOtherRate) return undefined;
    const { unit } = ours;
    return unitsOf(quoted).flatMap((from) => convert(theirs.value, from, unit) ?? [])[0];
  }
  if (!ours.unit) return theirs.unit && figure.counted ? undefined : theirs.value;
  if (quoted.counted || (isMoney(ours.unit) && !quoted.currencies.includes(ours.unit))) return undefined;
  return ours.unit !== PERCENT || quoted.gives.some((value) => value.endsWith("%")) ? theirs.value : undefined;
}

/**
 * Whether a claim's figure is an honest way to say this value, which is in its unit.
 * Without `hedges`, a word such as "about" widens nothing, but "almost" and "over" must still be true.
 */
export function roundsTo(value: number, figure: Quantity, { hedges }: { hedges: boolean }): boolean {
  const amount = amountOf(figure);
  if (!amount) return false;
  if (isClose(value, amount.value)) return true;
  if (exactKindOf(figure) || Math.sign(value) !== Math.sign(amount.value)) return false;
  const [real, said] = [Math.abs(value), Math.abs(amount.value)];
  // All, and no difference, are claims of another kind than nearly so.
  const barrier = amount.unit === PERCENT ? 100 : amount.unit ? undefined : 1;
  if (barrier && (said === barrier || (real - barrier) * (said - barrier) <= 0)) return false;
  const hedge = hedgeOf(figure)?.hedge;
  if ((hedge === "almost" && real > said) || (hedge === "over" && real < said)) return false;
  const distance = Math.abs(real - said);
  if (hedge && hedges) return isWithin(distance, said / 10);
  return isWithin(distance, said / 20) && isWithin(distance, stepOf(figure, said) / 2);
}
