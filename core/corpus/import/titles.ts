import type { NewSource } from "../sources.ts";

type Titled = Pick<NewSource, "title" | "file" | "url">;

const SUBTITLE = /^(.{12,}?)(?:[:.?] | [–—-] )(.+)$/;
/** A subtitle with one of these names another text on the same work. */
const OTHER_TEXT =
  /\b(repl(y|ies)|response|comment\w*|correction|erratum|corrigendum|retract\w+|protocol|supplement\w*|appendix|part|update|follow-up|teil|antwort|kommentar)\b/i;

const lettersOf = (title: string) =>
  title
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** A scan has only its file's name for a title, and a bare record its address. */
export function hasTitle({ title, file, url }: Titled): boolean {
  return title !== file && title !== url;
}

function addsSubtitle(longer: string, shorter: string): boolean {
  const [, main, subtitle = ""] = SUBTITLE.exec(longer) ?? [];
  return main !== undefined && lettersOf(main) === lettersOf(shorter) && !OTHER_TEXT.test(subtitle);
}

/** Whether two sources differ in title by more than case, accents, punctuation or a subtitle that one leaves out. */
export function titlesDiffer(one: Titled, other: Titled): boolean {
  if (!hasTitle(one) || !hasTitle(other) || lettersOf(one.title) === lettersOf(other.title)) return false;
  return !addsSubtitle(one.title, other.title) && !addsSubtitle(other.title, one.title);
}
