/** A number in a text. Values are canonical strings such as `-1.5`, `40%`, `month 7` or `time 14:30`. */
export interface Mention {
  start: number;
  end: number;
  /** In a claim, evidence for any one of these will do. Empty for a word that need not be a number, such as "ein". */
  needs: string[];
  /** What it is evidence for. */
  gives: string[];
  /** Its span ends with a sign or word for per cent. */
  percent?: true;
  /** It is part of a date or a time of day. */
  isDate?: true;
}

/** A mention that spans a match. */
export function mentionAt(match: RegExpExecArray, needs: string[], alsoGives: string[] = []): Mention {
  return { start: match.index, end: match.index + match[0].length, needs, gives: [...needs, ...alsoGives] };
}

/** An unsigned decimal times a power of ten, exactly and without idle zeros. */
export function decimal(digits: string, exponent = 0): string {
  const [whole = "", fraction = ""] = digits.split(".");
  const point = whole.length + exponent;
  const all = "0".repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, "0");
  const integer = all.slice(0, Math.max(0, point)).replace(/^0+/, "") || "0";
  const rest = all.slice(Math.max(0, point)).replace(/(?<!0)0+$/, "");
  return rest ? `${integer}.${rest}` : integer;
}
