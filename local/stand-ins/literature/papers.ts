import { escapeUTF8 } from "entities/escape";
import type { Faults } from "../faults.ts";

/** A paper that the stand-ins for Europe PMC and OpenAlex hold. */
export interface HeldPaper {
  title: string;
  abstract?: string;
  /** Paragraphs by their heading, or a whole JATS file. Europe PMC then has it open. */
  fullText?: Record<string, string> | string;
  /** An open file elsewhere, which OpenAlex names. */
  pdfUrl?: string;
  doi?: string;
  /** As Europe PMC spells it. Default for an open paper: `cc by`. */
  licence?: string | null;
  types?: string[];
  preprint?: boolean;
  retracted?: boolean;
  /** The day on which it appeared. Default: that on which it is added. */
  published?: string;
  /** Only this service has it. */
  only?: "europe-pmc" | "openalex";
}

export type Held = HeldPaper & { number: number; pmid: string; indexed: string; published: string };

export interface ServiceStandIn<Fault extends string> {
  fetch(request: Request): Promise<Response>;
  faults: Faults<Fault>;
  requests: URL[];
}

export const JOURNAL = "Journal of Invented Samples";
/** No real paper has a PMID this high. */
const FIRST_PMID = 990_000_001;

export class Literature {
  readonly #papers: Held[] = [];
  readonly #now: () => Date;

  constructor(now: () => Date) {
    this.#now = now;
  }

  add(paper: HeldPaper): Held {
    const number = this.#papers.length + 1;
    const indexed = this.#now().toISOString().slice(0, 10);
    const licence = paper.fullText || paper.pdfUrl ? "cc by" : null;
    const held = { licence, published: indexed, ...paper, number, pmid: `${FIRST_PMID + number}`, indexed };
    this.#papers.push(held);
    return held;
  }

  in(service: NonNullable<HeldPaper["only"]>): Held[] {
    return this.#papers.filter(({ only = service }) => only === service);
  }
}

export function bodyOf({ fullText = {} }: Held): string {
  return typeof fullText === "string" ? fullText : Object.values(fullText).join(" ");
}

export function jatsOf({ title, abstract = "", fullText = {}, doi, published }: Held): string {
  if (typeof fullText === "string") return fullText;
  const sections = Object.entries(fullText).map(
    ([heading, text]) => `<sec><title>${escapeUTF8(heading)}</title><p>${escapeUTF8(text)}</p></sec>`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en"><front><journal-meta><journal-title>${JOURNAL}</journal-title></journal-meta>
<article-meta>${doi ? `<article-id pub-id-type="doi">${escapeUTF8(doi)}</article-id>` : ""}
<title-group><article-title>${escapeUTF8(title)}</article-title></title-group>
<pub-date><year>${published.slice(0, 4)}</year></pub-date><abstract><p>${escapeUTF8(abstract)}</p></abstract></article-meta></front>
<body>${sections.join("\n")}</body></article>`;
}

const spaced = (text: string) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `;

export const hasPhrase = (text: string, phrase: string): boolean => spaced(text).includes(spaced(phrase));

type Test = (paper: Held) => boolean;

/**
 * Reads a query of the form `(a OR b) AND c`. `clause` gives the test for one of a, b and c.
 * Undefined if anything in it is not understood.
 */
export function readQuery(query: string, clause: (text: string) => Test | undefined): Test | undefined {
  const groups = query
    .split(" AND ")
    .map((group) => (/^\((.*)\)$/.exec(group)?.[1] ?? group).split(" OR ").map(clause));
  if (groups.flat().includes(undefined)) return undefined;
  return (paper) => groups.every((group) => group.some((test) => test?.(paper)));
}

/** One page of a list. Undefined for a cursor that was never given out. */
export function pageAt<Item>(all: Item[], cursor: string, size: number): { items: Item[]; next?: string } | undefined {
  const start = cursor === "*" ? 0 : Number(/^AoJ(\d+)=$/.exec(cursor)?.[1]);
  if (Number.isNaN(start)) return undefined;
  return { items: all.slice(start, start + size), next: start + size < all.length ? `AoJ${start + size}=` : undefined };
}
