import { hashOf } from "../../base/ids.ts";

// What two spellings of one name, place or website have in common.

const LEGAL_FORMS = new Set(
  "ag gmbh sa sarl sagl srl spa kg klg ohg ug ev gbr co cie ltd limited inc llc llp plc bv nv the und and et".split(
    " ",
  ),
);
const SPELLED_OUT: Record<string, string> = { ä: "ae", ö: "oe", ü: "ue", ß: "ss" };
const HOME_PAGE = /^\/(de|en|fr|it|home|index\.\w+)$/;

/** Words without case, accents or punctuation, with `ü` as `ue` and `S.A.` as `sa`. */
export function plainName(name: string): string {
  const lower = name.normalize("NFKC").toLowerCase();
  const letters = lower
    .replace(/[äöüß]/g, (letter) => SPELLED_OUT[letter] ?? letter)
    .normalize("NFD")
    .replace(/[\u0300-\u036f'’]|(?<=\b[a-z])\.(?=[a-z]\b)/g, "");
  return letters.match(/[\p{L}\p{M}\p{N}+#]+/gu)?.join(" ") ?? lower;
}

/** The words of a name that are no legal form. */
export function nameWords(name: string): string[] {
  const words = plainName(name).split(" ");
  const telling = words.filter((word) => !LEGAL_FORMS.has(word));
  return telling.length > 0 ? telling : words;
}

/** Host and path, without scheme, `www.` or the name of a home page. */
export function plainSite(website: string): string {
  const url = URL.parse(website);
  if (!url) return website;
  return (
    url.host.replace(/^www\./, "") + url.pathname.toLowerCase().replace(/\/$/, "").replace(HOME_PAGE, "") + url.search
  );
}

export const shortHash = (...parts: string[]): string => hashOf(parts.join("\n")).slice(0, 16);

export interface Identity {
  name: string;
  city: string | null;
  website: string | null;
  formerNames?: string[] | null;
}

/** The keys under which an organisation is indexed and looked for. They are hashes, so the index holds nobody's name. */
export function keysOf({ name, city, website, formerNames }: Identity): string[] {
  const place = plainName(city ?? "");
  const names = [name, ...(formerNames ?? [])].map((one) => nameWords(one).join(" "));
  return [
    // The second begins with the first, so that both lie on one page of the index.
    ...names.map((words) => shortHash("name", words)).flatMap((key) => [key, key + shortHash(place).slice(0, 8)]),
    ...(website ? [shortHash("site", plainSite(website))] : []),
  ];
}
