const DOI = /(?<![\d.])10\.\d{4,9}(?:\.\d+)*\/[^\s"“”]{1,300}/g;
/** What a publisher's template holds until the paper gets its own. */
const PLACEHOLDER = /\/.*(n{5}|x{4})|\/0{5}[0.-]*$|^10\.1145\/1122445\.1122456$/;
const OPENER: Record<string, string> = { ")": "(", "]": "[", "}": "{", ">": "<" };

/** The DOI in a value such as `doi:10.1000/X` or `https://doi.org/10.1000%2Fx`, bare and in lower case; null if it has none. */
export function normaliseDoi(value: string | null | undefined): string | null {
  const given = value?.trim() ?? "";
  const address = /^https?:\/\/\S+$/i.test(given) ? given.replace(/[?#].*/, "") : given;
  return doisIn(address.replace(/%[2-7][\da-f]/gi, decodeURIComponent))[0] ?? null;
}

/** Every DOI in running text, in order. */
export function doisIn(text: string): string[] {
  return [...text.matchAll(DOI)]
    .map(([doi]) => withoutPunctuation(doi).toLowerCase())
    .filter((doi) => /\/./.test(doi) && !PLACEHOLDER.test(doi));
}

/** The DOI that an address at doi.org stands for. */
export function doiOfLink(url: string | null | undefined): string | null {
  return /^https?:\/\/(dx\.|www\.)?doi\.org\//i.test(url ?? "") ? normaliseDoi(url) : null;
}

function withoutPunctuation(doi: string): string {
  const last = doi.slice(-1);
  const opener = OPENER[last];
  const belongsToSentence = opener ? doi.split(last).length > doi.split(opener).length : /[.,;:!?'’]/.test(last);
  return belongsToSentence ? withoutPunctuation(doi.slice(0, -1)) : doi;
}
