const RIGHT_TO_LEFT = /^(?:ar|dv|fa|he|ps|ur|yi)\b/i;
const OVERRIDE = /[\u202d\u202e]/;
const ANY_REORDERING = /[\u061c\u200f\u202a\u202b\u202d\u202e\u2066-\u2068]/;
const OVERRIDDEN = /\u202e[^\u202c\n]*/g;
const INVISIBLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}]|(?<=\p{N})\p{M}+/gu;
/** Between digits it groups thousands, and stays. */
const FIXED_SPACE = /(?<!\d)[\u00a0\u2009\u202f]|[\u00a0\u2009\u202f](?!\d)/g;
const IS_DIGIT = /\p{Nd}/u;

/** Whether a text has control characters that show it in another order than it is stored in. */
export function isReordered(text: string, language: string): boolean {
  return (RIGHT_TO_LEFT.test(language) ? OVERRIDE : ANY_REORDERING).test(text);
}

/** Without what is shown backwards, which is evidence for nothing. */
export function withoutReversed(text: string): string {
  return text.replace(OVERRIDDEN, " ");
}

/** Without invisible characters, and with the digits of every script and style as plain ones. */
export function visible(text: string): string {
  return text
    .replace(INVISIBLE, "")
    .replace(/[^\P{Nd}0-9]/gu, digitValue)
    .replace(FIXED_SPACE, " ")
    .replace(/[％．，①-⑳⓪Ⅰ-ⅿ℃℉]/g, (styled) => styled.normalize("NFKC"))
    .replace(/[٫٬٪]/g, (sign) => ({ "٫": "·", "٬": "'" })[sign] ?? "%");
}

// Unicode keeps each set of digits together, from zero to nine.
function digitValue(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let first = code;
  while (IS_DIGIT.test(String.fromCodePoint(first - 1))) first--;
  return String((code - first) % 10);
}
