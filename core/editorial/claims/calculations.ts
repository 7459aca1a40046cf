import type { Quantity } from "./quantities.ts";
import { type Amount, amountOf } from "./rounding.ts";
import { convert, PERCENT, type Unit } from "./units.ts";

export type Operation = "sum" | "difference" | "ratio" | "share";

export const SIGNS: Record<Operation, string> = { sum: "+", difference: "−", ratio: "÷", share: "÷" };

/** The operands in the unit of the first that has one. A count and a measure do not go together. */
function inOneUnit(operands: Quantity[]): { values: number[]; unit?: Unit } | undefined {
  const amounts = operands.flatMap((operand) => amountOf(operand) ?? []);
  const unit = amounts.find((amount) => amount.unit)?.unit;
  const values = amounts.flatMap((amount, n) => {
    if (!unit) return amount.value;
    // In "18.5 and 19.4 kg" only the last has the unit written.
    return amount.unit ? (convert(amount.value, amount.unit, unit) ?? []) : operands[n]?.counted ? [] : amount.value;
  });
  return values.length === operands.length ? { values, unit } : undefined;
}

/** Repeats a calculation. Its result is in the unit that is `wanted`, and undefined if it cannot be. */
export function calculate(operation: Operation, operands: Quantity[], wanted?: Unit): Amount | undefined {
  const { values = [], unit } = inOneUnit(operands) ?? {};
  const [first, second] = values;
  if (first === undefined || second === undefined || (operation !== "sum" && values.length > 2)) return undefined;
  if (operation === "ratio" || operation === "share") {
    const quotient = first / second;
    if (!Number.isFinite(quotient) || quotient < 0 || unit?.measure === "temperature") return undefined;
    if (operation === "share" && (quotient > 1 || wanted !== PERCENT)) return undefined;
    if (wanted === PERCENT) return { value: 100 * quotient, unit: PERCENT };
    return wanted ? undefined : { value: quotient };
  }
  const total = operation === "sum" ? values.reduce((sum, value) => sum + value) : first - second;
  const value = Number(total.toPrecision(12));
  if (!wanted) return { value, unit };
  if (!unit) return fitsBare(operands, wanted) ? { value, unit: wanted } : undefined;
  // A difference of temperatures has no zero point to shift.
  const [converted, zero] = [convert(value, unit, wanted), convert(0, unit, wanted)];
  return converted === undefined || zero === undefined ? undefined : { value: converted - zero, unit: wanted };
}

/** Whether figures without a unit may be in this one, as a table's cells are. Between calendar years lie years. */
function fitsBare(operands: Quantity[], unit: Unit): boolean {
  if (operands.every(({ number }) => /^[12]\d{3}$/.test(number))) return unit.symbol === "year";
  if (unit === PERCENT) return operands.every(({ gives }) => gives.some((value) => value.endsWith("%")));
  return operands.every(({ counted }) => !counted);
}

/** A date, as precise as it is written. */
export interface Day {
  year: number;
  month?: number;
  day?: number;
}

/** The one date that these figures make up. It has a year, and no day without a month. */
export function dayOf(parts: Quantity[]): Day | undefined {
  const values = parts.map(({ gives }) => gives[0] ?? "");
  const [year, month, day] = [/^([12]\d{3})$/, /^month (\d+)$/, /^(\d\d?)$/].map(
    (pattern) => Number(values.flatMap((value) => pattern.exec(value)?.[1] ?? [])[0]) || undefined,
  );
  const isWhole = [year, month, day].filter(Boolean).length === parts.length && (month || !day);
  return year && isWhole ? { year, month, day } : undefined;
}

/** The date so long after another, or before it. Undefined if the first is too rough to tell. */
export function shifted({ year, month, day }: Day, { value, unit }: Amount): Day | undefined {
  const [months, days] = [{ year: 12, month: 1 }[unit?.symbol ?? ""], { week: 7, day: 1 }[unit?.symbol ?? ""]];
  if (!Number.isInteger(value) || (days ? !day : !months || (!month && (value * months) % 12 !== 0))) return undefined;
  const date = new Date(Date.UTC(year, (month ?? 1) - 1 + value * (months ?? 0), (day ?? 1) + value * (days ?? 0)));
  return { year: date.getUTCFullYear(), month: month && date.getUTCMonth() + 1, day: day && date.getUTCDate() };
}
