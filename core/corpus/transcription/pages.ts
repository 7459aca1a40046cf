/** The first line of a page that a model has transcribed. It is in the stored text, so that whoever reads the page meets it. */
export const TRANSCRIBED = "[A model transcribed this page from the original.]";

export const isTranscribed = (page = ""): boolean => page.startsWith(TRANSCRIBED);

const CAPTION = /^(?:table|tabelle|tableau|tabella|tab\.) ?(?:\d{1,2}|[IVX]{1,4})(?![\d)])\s*(?:[.:|–—-]|\p{Lu}|$)/imu;
const FIGURE = /\d[.,·]\d|\d ?[%±]/g;
/** With fewer, a page that has a table's caption holds no table of results. */
const FIGURES_OF_A_TABLE = 10;

export type Need = "scan" | "glyphs" | "table";

/** Why the text of a PDF's page is not all that the page says; undefined if it is. */
export function needOf(page: string | undefined): Need | undefined {
  if (page === undefined) return "scan";
  if (isTranscribed(page)) return undefined;
  if (page.includes("\ufffd")) return "glyphs";
  return CAPTION.test(page) && (page.match(FIGURE)?.length ?? 0) >= FIGURES_OF_A_TABLE ? "table" : undefined;
}

const wordCount = (text: string) => new Set(text.toLowerCase().match(/\p{L}{4,}/gu)).size;
/** Running heads and the labels of a chart are rightly left out. */
const MAY_LACK = { words: 40, share: 0.3 };

/** Whether a transcription has far fewer different words than were read from the page, whose place it would take. */
export function isShortened(transcribed: string, read: string): boolean {
  const before = wordCount(read);
  return before - wordCount(transcribed) > Math.max(MAY_LACK.words, before * MAY_LACK.share);
}

/** Stands for a page of a scan that has yet to be transcribed. */
export const UNREAD = "[This page of the scan has not been transcribed.]";

/** The numbers of the pages that are worth transcribing, each with the reason. */
export function pagesInNeed(pages: string[], count: number): { page: number; need: Need }[] {
  return Array.from({ length: count }, (_, n) => n).flatMap((n) => {
    const need = needOf(pages[n] === UNREAD ? undefined : pages[n]);
    return need ? { page: n + 1, need } : [];
  });
}
