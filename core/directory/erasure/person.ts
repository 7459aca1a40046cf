import { ERASED_MARK, mentionOf, mentions, withoutAddress } from "../../base/mentions.ts";
import { slugOf } from "../../base/slug.ts";

const MAX_NAMES = 5;
const TITLES = /^(?:(?:herrn?|frau|mrs?|ms|mme|dr|prof|med|phil|lic|dipl|ing)\.?\s+)+/i;
/** Inside JSON a line may end in `\n`, whose letter is no part of the next word. */
const WORD_START = String.raw`(?:(?<![\p{L}\p{N}\\])|(?<=\\[fnrt]))`;
/** A name that is part of somebody's mail address is left to that address. */
const WORD_END = String.raw`(?![\p{L}\p{N}]|[\w.+-]{0,64}@)`;
const BETWEEN_WORDS = String.raw`(?:[\s-]|\\[fnrt]){1,4}`;

const wordsOf = (name: string) => name.replace(TITLES, "").match(/[^\s,"\\-]+/g) ?? [];

/** A name as written, with the last name first, and as a page's address spells it. */
function patternsOf(name: string): string[] {
  const words = wordsOf(name).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const slug = slugOf(wordsOf(name).join(" "));
  const inverted = `${words.at(-1)},?${BETWEEN_WORDS}${words.slice(0, -1).join(BETWEEN_WORDS)}`;
  return [
    words.join((name.includes(",") ? ",*" : "") + BETWEEN_WORDS),
    inverted,
    ...(slug.includes("-") ? [slug] : []),
  ];
}

/** Whom an export or an erasure is about, and how to know them in a text. */
export class Person {
  readonly address: string;
  /** Only names of two words or more. A single word would be found in too much that is not about them. */
  readonly names: string[];
  /** Whether their name is to go from other people's matters too. */
  readonly replacesName: boolean;
  readonly #name: RegExp | undefined;

  constructor(address: string, names: string[] = [], replacesName = false) {
    this.address = address;
    const usable = names.filter((name) => name.length <= 100 && !name.includes("@") && wordsOf(name).length > 1);
    this.names = [...new Set(usable.map((name) => name.normalize()))].slice(0, MAX_NAMES);
    this.replacesName = replacesName;
    const any = this.names.flatMap(patternsOf).join("|");
    this.#name = any ? new RegExp(`${WORD_START}(?:${any})${WORD_END}`, "giu") : undefined;
  }

  hasAddress(text: string): boolean {
    return mentions(text, this.address);
  }

  hasName(text: string): boolean {
    return this.#name !== undefined && text.search(this.#name) >= 0;
  }

  isIn(text: string): boolean {
    return this.hasAddress(text) || this.hasName(text);
  }

  /** Whether a text that is not about them has to change. */
  mustLeave(text: string): boolean {
    return this.hasAddress(text) || (this.replacesName && this.hasName(text));
  }

  /** The text with a mark in their place. JSON stays JSON, and a page's address stays one. */
  removedFrom(text: string, alsoName = this.replacesName): string {
    const rest = withoutAddress(text, this.address);
    const markFor = (found: string) => (/^[a-z\d-]+$/.test(found) ? "erased" : ERASED_MARK);
    return alsoName && this.#name ? rest.replace(this.#name, markFor) : rest;
  }

  /** Narrows a search in SQL: each text that has them has all the parts of one of these lists. */
  telltales(): string[][] {
    const partsOf = (name: string) => {
      const words = wordsOf(name).slice(0, 4);
      const ascii = words.flatMap((word) => word.toLowerCase().match(/[a-z]+/g) ?? []).slice(0, 6);
      return ascii.length > 0 ? ascii : words;
    };
    return [[mentionOf(this.address)], ...this.names.map(partsOf)];
  }
}
