import { combining, latex2unicode } from "unicode2latex";
import { oneLine } from "../../base/one-line.ts";
import { raisedAfter } from "./superscript.ts";

const ACCENTS: Record<string, string> = combining.tounicode;
const COMMANDS: Record<string, string | { text?: string; math?: string }> = latex2unicode;
const ACCENT = /\\([`'^"~=.]|[bcdHkruv](?![a-zA-Z])) ?(?:\{\\?([a-zA-Z])\}|\\([ij])(?![a-zA-Z]) ?|([a-zA-Z]))/g;
const POWER = /(\d)\{?(?:\^|\\textsuperscript)(?:\{([^{}]{1,20})\}|(\d))/g;
// Exporters leave prices unescaped, so a pair of dollar signs is a formula only if it hugs its content and no digit follows.
const FORMULA = /(?<!\\)\$(?=\S)([^$]{0,200}[^\s$\\])\$(?!\d)/g;
const TOKEN = /\\([a-zA-Z]+)( ?)|\\(.)|[{}]|(?<=\S)~|---?|``|''/g;
const STYLE =
  /^(emph|em|it|bf|sc|rm|tt|sl|url|mbox|ensuremath|relax|text(it|bf|sc|rm|tt|sf|su\w+script)?|math\w\w|mkbib\w+)$/;
const SIGNS: Record<string, string> = { "~": " ", "--": "–", "---": "—", "``": "“", "''": "”", "{": "", "}": "" };

/** A BibTeX field as plain text. A command that is not known stays readable as its name. */
export function latexText(latex: string): string {
  const text = oneLine(latex)
    .replace(FORMULA, "{$1}")
    .replace(
      POWER,
      (_, digit: string, long?: string, short?: string) => digit + raisedAfter(digit, long ?? short ?? ""),
    )
    .replace(ACCENT, (_, accent: string, ...letters: string[]) => letters.find(Boolean) + (ACCENTS[accent] ?? ""))
    .replace(TOKEN, (token, name?: string, space?: string, escaped?: string) => {
      if (name) return commandText(name, space ?? "");
      return escaped ? escapedText(escaped) : (SIGNS[token] ?? token);
    });
  return oneLine(text).normalize();
}

function commandText(name: string, space: string): string {
  if (STYLE.test(name)) return "";
  const known = COMMANDS[`\\${name}`] ?? COMMANDS[`\\${name}{}`];
  const sign = typeof known === "string" ? known : (known?.text ?? known?.math);
  if (!sign) return name + space;
  return /\p{Script=Latin}/u.test(sign) ? sign : sign + space;
}

function escapedText(sign: string): string {
  if (/[\\,;: ]/.test(sign)) return " ";
  return /[-/!()]/.test(sign) ? "" : sign;
}
