import { isMonthName } from "./dates.ts";

/** Abbreviations that lead on to something, so that no sentence ends with them. */
const LEADING = new RegExp(
  String.raw`(?<![\p{L}\p{N}])(?:Dr|Prof|Mrs?|Ms|St|Mt|Hr|Fr|Dipl|med|rer|nat|phil|[Vv]s|[Cc]f|[Cc]a|[Aa]pprox|[Ee]\. ?g|i\. ?e|` +
    String.raw`[Ff]igs?|Tab|Abb|Nr|Abs|Bd|Kap|[Vv]ol|pp|bzw|[Vv]gl|sog|inkl|exkl|incl|ggf|evtl|bspw|insb|gem|resp|mind|[Zz]\. ?[BT]|` +
    String.raw`[Dd]\. ?h|[Uu]\. ?[aU]|[Vv]\. ?a|i\. ?d\. ?R)\.$`,
  "u",
);
/** Abbreviations and initials that may also stand last. */
const AMBIGUOUS = new RegExp(
  String.raw`(?<![\p{L}\p{N}°/'’])(?:(?<!\d |(?:[Vv]itamin|[Gg]roup|Gruppe|[Tt]ype?|[Hh]epatitis) )\p{L}|al|etc|usw|` +
    String.raw`Inc|Ltd|Co|Corp|Jr|Sr|Ph\.D|Mio|Mrd|Tsd|Std|Min|Jh|Chr|Jan|Feb|Mar|Apr|Aug|Sept?|O[ck]t|Nov|De[cz])\.$`,
  "u",
);
const BEFORE_NUMBER = /(?<!\p{L})(?:[Nn]os?|Art|[Mm]ax|[Mm]in|[Rr]ef|rd)\.$/u;
const OPENER = new RegExp(
  "^(?:The|Th[eo]se|This|That|They|There|It|Its|In|On|At|An?|We|He|She|But|However|" +
    "Der|Die|Das|Dies|Diese[rs]?|Eine?|Es|Er|Sie|Wir|Im|Am|Bei|Doch|Aber|Auch|Damit|Dabei|Danach) ",
);
const ORDINAL = /(?<![\d.,'’])\d{1,3}\.(?:\d{1,2}\.)?$/;
const BEFORE_ORDINAL =
  /(?:^|(?<!\p{L})(?:[ai]m|vom|zu[mr]|beim|ins|d(?:e[mnrs]|ie|as)|(?:jed|dies)e[mnrs]?|(?:[dkms]?ein|ihr|unser|euer|eur)(?:e[mnrs]?)?|dessen|deren|als|\d\. (?:und|bis)) )\d+\.$/iu;
const GENITIVE_NAME = /\p{Lu}\p{Ll}+[^\P{L}aeiusß]s \d+\.$/u;
// The segmenter sees no end where the next letter is lower case, as in "It rose. 45 patients died."
const MISSED_END = /[.!?]["'”“’»«)]* (?=[-−$€£]?\d|\p{Ll}\p{Lu})/gu;
const REACH = 40;

const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

/** Where each sentence of a one-line text ends. `markers` are the offsets at which citation markers stood. */
export function sentenceEnds(text: string, language: string, markers: number[] = []): number[] {
  const candidates = new Set([
    ...Array.from(segmenter.segment(text), ({ index }) => index),
    ...Array.from(text.matchAll(MISSED_END), (match) => match.index + match[0].length),
  ]);
  const cited = new Set(markers);
  const lastMarker = markers.at(-1) ?? 0;
  const ends = [...candidates].filter((end) => {
    const [left, right] = [text.slice(Math.max(0, end - REACH), end).trimEnd(), text.slice(end, end + REACH)];
    if (!left || !/[\p{L}\p{N}]/u.test(right) || /^\p{Ll}{2}/u.test(right)) return false;
    return cited.has(end - 1) || !runsOn(left, right, language, end < lastMarker && !cited.has(end - 2));
  });
  return [...ends.toSorted((a, b) => a - b), text.length];
}

function runsOn(left: string, right: string, language: string, citesLater: boolean): boolean {
  if (LEADING.test(left) || (BEFORE_NUMBER.test(left) && /^\d/.test(right))) return true;
  if (OPENER.test(right)) return false;
  if (AMBIGUOUS.test(left)) return true;
  if (!language.startsWith("de") || !ORDINAL.test(left)) return false;
  // Where sentences end in a citation, a number and a full stop without one are an ordinal.
  if (citesLater || GENITIVE_NAME.test(left)) return true;
  return (
    BEFORE_ORDINAL.test(left) || isMonthName(/^\p{L}*/u.exec(right)?.[0] ?? "") || /^(?:\d|Jahrhundert)/.test(right)
  );
}
