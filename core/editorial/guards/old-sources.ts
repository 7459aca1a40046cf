import { statedValues } from "../claims/numbers.ts";
import { claimsOf } from "../fact-check/claims.ts";
import type { Article } from "../format/article-file.ts";
import { excerpt, type Finding, findingsOf } from "./finding.ts";

/** A source that is no longer news, and the day or the year in which it appeared. */
export interface OldSource {
  id: string;
  date: string;
}

const QUOTED = /["“„«»][^"“”„«»]*["“”«»]/g;
const FROM_TODAY = new RegExp(
  String.raw`(?<!\p{L})(?:today|tonight|yesterday|tomorrow|(?:this|last|next) (?:week(?:end)?|month|year)|` +
    String.raw`heute|(?:vor)?gestern|(?:diese|letzte|vergangene|nächste|kommende)[mnrs]? (?:Woche(?:nende)?|Monats?|Jahr(?:es)?))(?!\p{L})`,
  "iu",
);

const finding = findingsOf("dates");

/** The words by which a text counts from the day on which it is read, outside of what it quotes. */
export function countedFromToday(text: string): string | undefined {
  return FROM_TODAY.exec(text.replace(QUOTED, " "))?.[0];
}

/** The year tells enough, unless it is the present one. */
function namesDate(text: string, language: string, date: string, today: string): boolean {
  const [year = "", month] = date.split("-");
  const { byValue } = statedValues([{ text, language }]);
  return byValue.has(year) && (!month || !today.startsWith(year) || byValue.has(`month ${Number(month)}`));
}

/** The first sentence that cites an old source says when it appeared, and none tells it as if that were `today`. */
export function oldSourceFindings(article: Article, old: OldSource[], today: string): Finding[] {
  const claims = claimsOf(article);
  const undated = old.flatMap(({ id, date }) => {
    const first = claims.find(({ sources }) => sources.includes(id));
    if (!first || namesDate(first.text, first.language, date, today)) return [];
    const wanted = date.includes("-") ? "month and year" : "year";
    const message = `${id} appeared in ${date}. Give that ${wanted} in the first sentence that cites it: ${excerpt(first.text)}`;
    return [finding("UNDATED", 0, message)];
  });

  const isOld = (id: string) => old.some((source) => source.id === id);
  const allOld = article.meta.sources.every(({ id, term }) => term || isOld(id));
  const asNew = claims.flatMap(({ text, sources }) => {
    const words = (sources.length > 0 ? sources.every(isOld) : allOld) && countedFromToday(text);
    if (!words) return [];
    return [
      finding("TOLD_AS_NEW", 0, `"${words}" is no longer true of an old source. Say when it was: ${excerpt(text)}`),
    ];
  });
  return [...undated, ...asNew];
}
