import { type Refusal, refusal } from "../../base/refusal.ts";

export interface BibtexEntry {
  key: string;
  /** Still in LaTeX, by lower-case name. */
  fields: Map<string, string>;
}

/** Abbreviations can be made of abbreviations, and so double with every line. */
const MAX_GROWTH = 20;

class Malformed extends Error {}

/** The entries of a BibTeX file, with its abbreviations written out. */
export function bibtexEntries(text: string): BibtexEntry[] | Refusal {
  const scanner = new Scanner(text);
  try {
    return scanner.entries();
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    const line = text.slice(0, scanner.entryStart).split("\n").length;
    return refusal(
      "BROKEN_FILE",
      `has an entry on line ${line} that ${error.message}. Mend it, or export the file again.`,
    );
  }
}

class Scanner {
  entryStart = 0;
  readonly #text: string;
  readonly #abbreviations = new Map<string, string>();
  #at = 0;
  #written = 0;

  constructor(text: string) {
    this.#text = text;
  }

  entries(): BibtexEntry[] {
    const entries: BibtexEntry[] = [];
    while (this.#at < this.#text.length) {
      this.entryStart = this.#at;
      const [, type = "", bracket] = this.#take(/@[ \t]*(\w+)\s*([{(])/y) ?? [];
      if (!bracket) this.#take(/%.*|@|[^@%]+/y);
      else if (/^(comment|preamble)$/i.test(type)) this.#until(bracket === "{" ? "}" : ")");
      else if (/^string$/i.test(type)) this.#fields(this.#abbreviations);
      else entries.push({ key: this.#take(/([^,={}]*)(?=[,}])/y)?.[1]?.trim() ?? "", fields: this.#fields(new Map()) });
    }
    return entries;
  }

  #fields(fields: Map<string, string>): Map<string, string> {
    for (;;) {
      while (this.#take(/[\s,]+|%.*/y));
      if (this.#take(/[})]/y)) return fields;
      const name = this.#take(/([^\s=,{}@][^\n=,{}]{0,80})\s*=\s*/y)?.[1];
      if (!name) throw new Malformed("is not closed, or has a field without =");
      fields.set(name.trim().toLowerCase(), this.#value());
    }
  }

  #value(): string {
    let value = "";
    do {
      const piece = this.#piece();
      this.#written += piece.length;
      if (this.#written > MAX_GROWTH * this.#text.length) throw new Malformed("has abbreviations that grow too long");
      value += piece;
    } while (this.#take(/\s*#\s*/y));
    return value;
  }

  #piece(): string {
    if (this.#take(/\{/y)) return this.#until("}");
    if (this.#take(/"/y)) return this.#until('"');
    const word = this.#take(/[^\s,#})]*/y)?.[0] ?? "";
    return this.#abbreviations.get(word.toLowerCase()) ?? word;
  }

  #until(closer: string): string {
    const start = this.#at;
    for (let depth = 0; this.#at < this.#text.length; ) {
      const sign = this.#text[this.#at++];
      if (sign === "\\") this.#at += 1;
      else if (sign === closer && depth === 0) return this.#text.slice(start, this.#at - 1);
      else if (sign === "{") depth += 1;
      else if (sign === "}") depth -= 1;
    }
    throw new Malformed(`lacks a closing ${closer}`);
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }
}
