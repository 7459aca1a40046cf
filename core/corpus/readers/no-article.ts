import { type Refusal, refusal } from "../../base/refusal.ts";
import { readHtml } from "./html-text.ts";
import type { PageParts } from "./page-parts.ts";

/** A longer text about cookies is a privacy notice or an article. */
const LONGEST_WALL = 4000;
const CONSENT =
  /cookie|consent|tracking|personal data|privacy|einwillig|zustimm|datenschutz|personenbezogen|consenso|données personnelles/i;
const TO_THE_READER = /\b(we|our|your?|wir|unsere?[nmr]?|Ihre?[nmr]?|deine?[nmr]?|nous|nos|vous|votre|noi|tuoi?)\b/i;
const ACCEPTING_CONTROL =
  /(?:>|value=["'])\s{0,200}(?:[\p{L},]+ ){0,3}(?:accept|agree|allow|consent|akzeptieren|zustimmen|einverstanden|annehmen|(?:j['’])?accepter?|accett[ao])(?: [\p{L}&;]+){0,4}\s{0,200}[<"']/iu;
const ARTICLE_BODY = /"articleBody"\s*:\s*"([^"\\]*(?:\\.[^"\\]*)*)/g;

function isConsentWall(text: string, html: string): boolean {
  if (text.length > LONGEST_WALL) return false;
  // An article on the subject has these words too, but says "we" and "you" only in quotations.
  const asking = text
    .split("\n")
    .filter((line) => CONSENT.test(line) && TO_THE_READER.test(line.replace(/["“„«][^"“”«»]*["“”»]/g, "")));
  return asking.join("").length * 2 > text.length && ACCEPTING_CONTROL.test(html);
}

/** Whether the page describes an article to search engines, and shows less than half as much. */
function hidesItsText({ linkedData, body }: PageParts): boolean {
  const declared = linkedData.flatMap((json) => Array.from(json.matchAll(ARTICLE_BODY), ([, text = ""]) => text));
  const lengths = declared.map((text) => text.replace(/\\u.{4}/g, "x").replace(/<[^<>]*>/g, "").length);
  return lengths.length > 0 && readHtml(body).text.length * 2 < lengths.reduce((a, b) => Math.max(a, b));
}

/** Why a page stands in the place of an article, and is none; undefined if it may be one. */
export function noArticleRefusal(html: string, page: PageParts, text: string): Refusal | undefined {
  const cure = "Open it in a browser, save the article, and import that file.";
  if (isConsentWall(text, html)) return refusal("NO_ARTICLE", `asks for consent and shows no article. ${cure}`);
  if (hidesItsText(page))
    return refusal("NO_ARTICLE", `shows its article only with scripts or to subscribers. ${cure}`);
}
