/** A post as its export has it. Nothing in it is cleaned yet. */
export interface ExportedPost {
  /** What the old blog knows it by. */
  key: string;
  url: string;
  /** Other addresses that led to it. */
  aliases?: string[];
  title: string;
  description?: string;
  published: Date;
  updated?: Date;
  authors: string[];
  categories: string[];
  html: string;
  image?: { src: string; alt?: string };
  /** Where its images may lie. `base` is the path at which the blog's site starts. */
  folders?: { blog: string; post: string; base: string };
  /** What the reader could not carry. */
  notes: string[];
}

/** One entry of an export. `file` names it for a person. */
export type Entry = { file: string } & ({ post: ExportedPost } | { skipped: string } | { error: string });

const ISO = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ]+(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) *(Z|[+-]\d\d:?\d\d)?)?/;
const MONTH_NAME = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;

/**
 * A date as exports write it. One without a time zone is in UTC, and a bare day is its noon, which is that day nearly
 * everywhere. Undefined for one such as 04.03.2020, which can be read in two ways.
 */
export function momentOf(written: string | null | undefined): Date | undefined {
  const text = written ?? "";
  const [, year, month = "", day = "", hour = "12", rest = ":00", zone = "Z"] = ISO.exec(text) ?? [];
  const two = (part: string) => part.padStart(2, "0");
  const worded = MONTH_NAME.test(text) ? text + (text.includes(":") ? "" : " 12:00 UTC") : "";
  const date = new Date(year ? `${year}-${two(month)}-${two(day)}T${two(hour)}${rest}${zone}` : worded);
  return date.getUTCFullYear() > 1900 ? date : undefined;
}
