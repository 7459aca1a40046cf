import {
  isSpread,
  isToldAsSpread,
  type Quantity,
  quantitiesIn,
  quantitiesStated,
  unitsOf,
  type Wording,
} from "./quantities.ts";
import { isMoney, isSameUnit, PERCENT } from "./units.ts";
import { isReordered, visible } from "./visible.ts";

const DECREASE = new RegExp(
  String.raw`(?<!\p{L})(?:f[ae]ll|drop|decreas|declin|reduc|lower|less|fewer|los[est]|shr[aiu]nk|below|down|short|cut|` +
    "s[aiu]nk|gesunken|senk|gesenkt|fiel|weniger|geringer|niedriger|tiefer|kürzer|reduz|verring|verlor|rückgang|abnahme|" +
    String.raw`zurück|abgenommen|ab[.,;]|baiss|diminu|rédu|moins|perd|cal[oa]|rid[ou]|meno)`,
  "iu",
);

/** The claim's numbers, as it writes them, that the evidence does not state, or only in another unit. Nothing is worked out. */
export function missingNumbers(claim: Wording, evidence: Wording[]): string[] {
  const stated = statedValues(evidence);
  const missing = unstated(claim, stated).map((figure) => nameOf(figure, stated));
  return [...new Set(missing)];
}

/** The numbers of some texts, read once to check many claims against. */
export interface Stated {
  all: Quantity[];
  byValue: Map<string, Quantity[]>;
}

export function statedValues(evidence: Wording[]): Stated {
  const all = quantitiesStated(evidence);
  const byValue = new Map<string, Quantity[]>();
  for (const quantity of all) {
    for (const value of quantity.gives) {
      if (!byValue.has(value)) byValue.set(value, []);
      byValue.get(value)?.push(quantity);
    }
  }
  return { all, byValue };
}

/** "Fell by 4" says in words what a source's "−4" says with a sign. */
export function tellsOfDecrease({ text }: Wording): boolean {
  return DECREASE.test(visible(text));
}

/** The figures of a claim that are not stated as they stand. `accepts` can ask more of the one that states it. */
export function unstated(
  claim: Wording,
  { byValue }: Stated,
  accepts: (figure: Quantity, quoted: Quantity) => boolean = () => true,
): Quantity[] {
  const figures = quantitiesIn(claim).filter(({ needs }) => needs.length > 0);
  if (isReordered(claim.text, claim.language)) return figures;
  const signs = tellsOfDecrease(claim) ? ["", "-"] : [""];
  const isStated = (figure: Quantity, value: string) =>
    byValue.get(value)?.some((quoted) => fits(figure, quoted, value) && accepts(figure, quoted));
  return figures.filter(
    (figure) => !figure.needs.some((value) => signs.some((sign) => isStated(figure, sign + value))),
  );
}

/** A missing figure for a message: with its unit, if only that is at fault. */
export function nameOf({ needs, number, withUnit }: Quantity, { byValue }: Stated): string {
  return needs.some((value) => byValue.has(value) || byValue.has(`-${value}`)) ? withUnit : number;
}

/** Whether two figures of one value are the same thing. A bare number fits most units, since a table names that in its head. */
function fits(figure: Quantity, quoted: Quantity, value: string): boolean {
  if (isSpread(quoted) && !isToldAsSpread(figure)) return false;
  if (value.endsWith("%")) return !quoted.unit || quoted.unit === PERCENT;
  if (!figure.unit) return !(figure.counted && quoted.unit === PERCENT);
  if (quoted.unit) return unitsOf(figure).some((ours) => unitsOf(quoted).some((theirs) => isSameUnit(ours, theirs)));
  if (quoted.isDate) return figure.unit.symbol === "hour";
  if (!quoted.left && !quoted.right) return true;
  if (isMoney(figure.unit)) return !quoted.counted && quoted.currencies.includes(figure.unit);
  return figure.unit.measure !== "temperature" || !quoted.counted || /^ (?:degree|grad)/i.test(quoted.right);
}
