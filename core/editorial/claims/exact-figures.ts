import { looksLikeYear, type Quantity } from "./quantities.ts";

const NUMBER = String.raw`[-−–+]?[\d.,·]*\d ?%?`;
/** Up to so many words, with no figure and no end of a clause among them. */
const words = (most: number) => String.raw`(?:[ -][\p{L}-]+){0,${most}}?`;
const pattern = (source: string) => new RegExp(source, "iu");

const P_VALUE = pattern(
  String.raw`(?<!\p{L})p(?:[ -]?(?:values?|werte?)${words(4)} ?[=<>≤≥:]?|(?: for \p{L}+)? ?[=<>≤≥]) ?$`,
);

const INTERVAL = String.raw`(?<!\p{L})(?:CI|KI|CrI|IQR|\p{L}*intervall?[es]?|ranged?|ranging|spanne|spannweite)(?!\p{L})`;
const TO = "(?:[-–—]|to|bis|à)";
const BOUND_BY_LEFT = [
  String.raw`${INTERVAL}[^\d.;]{0,25}(?:${NUMBER}[^\d.]{1,12})?$`,
  String.raw`(?:between|zwischen|entre|tra) (?:\D{0,12}${NUMBER}\D{0,12} (?:and|und|et|e) )?(?:\p{L}+ )?$`,
  String.raw`(?<!from \D{0,12}[-−–\d.,]*)${NUMBER} ?${TO} ?$`,
  String.raw`[(\[]${NUMBER}[,;] $`,
].map(pattern);
const BOUND_BY_RIGHT = pattern(String.raw`^ ?${TO} ?[-−–+\p{Sc}]?\.?\d`);
const PAIR_BY_RIGHT = pattern(String.raw`^[,;] ${NUMBER}[)\]]`);

const YEAR_BEFORE = pattern(
  String.raw`(?<!\p{L})(?:in|since|until|year|jahre?|seit|ab|anfang|ende|en|depuis|nel|dal) $`,
);

const SMALL_DOSES = ["ng", "µg", "mg", "IU"];
const PER_VOLUME = /^ ?(?:\/|per |pro ) ?(?:[dmµμ]?l\b|\p{L}*lit)/iu;
const DOSING = pattern(
  String.raw`dos(?:e|is|age|ier)|daily|täglich|(?:/|per |a |pro |am )(?:d|day|tag|kg)\b|tablet|capsul|kapsel|pill|` +
    "inject|injiz|infus|administer|verabreich|received|erhielt|were given|bekam|took|einnahme|eingenommen|supplement",
);

const LIMIT = String.raw`(?:limit|threshold|cut-?off|maximum|minimum|normal range|grenzwert|\p{L}*grenze|schwelle|(?:höchst|mindest)(?!ens)|richtwert|normbereich|erlaubt|zulässig|allowed|permitted|seuil)\p{L}*`;
/** These bound only the figure beside them: in "by at least half in 44%", the 44% is a result. */
const BOUNDING = "(?:at most|at least|mindestens|höchstens)";
const LIMIT_BEFORE = pattern(
  String.raw`[<>≤≥]=? ?$|(?<!\p{L})(?:${LIMIT}${words(6)}|${BOUNDING}(?: an?| eine?| die| um)?)[ :(]+$`,
);
const LIMIT_AFTER = pattern(`^${words(2)} (?:${LIMIT}|${BOUNDING}(?:[.,;)]|$))`);

const HARM =
  String.raw`(?:died|dead(?!l)|deaths?|kill|fatal|casualt|victim|injur|wounded|hospitali[sz]|adverse|side[ -]effect|complication|poison|` +
  String.raw`(?:ver|ge)?st[ao]rb|tote|todes|getötet|ums leben|\p{L}*verletz|\p{L}*opfer|nebenwirkung|unerwünscht|komplikation|vergift|` +
  String.raw`mort[si]?\b|décès|décéd|blessé|feriti|decessi)\p{L}*`;
const HARM_AFTER = pattern(`^${words(5)} ${HARM}`);
const HARM_BEFORE = pattern(String.raw`(?<!\p{L})${HARM}${words(5)}[ :(]+(?:n ?= ?)?$`);

function isBound({ left, right }: Quantity): boolean {
  if (BOUND_BY_LEFT.some((bound) => bound.test(left))) return true;
  // "From 18 to 19" is mostly a change.
  return (
    (BOUND_BY_RIGHT.test(right) && !/from \D{0,12}$/i.test(left)) || (/[([]$/.test(left) && PAIR_BY_RIGHT.test(right))
  );
}

function isDose({ unit, left, right }: Quantity): boolean {
  if (!unit || PER_VOLUME.test(right)) return false;
  if (SMALL_DOSES.includes(unit.symbol)) return true;
  const nearby = `${left.slice(-40)} ${right.slice(0, 40)}`;
  return (unit.symbol === "g" || unit.measure === "volume") && DOSING.test(nearby);
}

/** What kind of figure this is, if it is one that may not be rounded. */
export function exactKindOf(figure: Quantity): string | undefined {
  const { left, right, unit, counted, isDate } = figure;
  if (isDate || (looksLikeYear(figure) && (!counted || YEAR_BEFORE.test(left)))) return "a year or a date";
  if (P_VALUE.test(left)) return "a p-value";
  if (isBound(figure)) return "a bound of an interval";
  if (isDose(figure)) return "a dose";
  if (LIMIT_BEFORE.test(left) || LIMIT_AFTER.test(right)) return "a limit value";
  const isCount = !unit && /^\d+$/.test(figure.gives[0] ?? "");
  if (isCount && (HARM_AFTER.test(right) || HARM_BEFORE.test(left))) return "a count of harms";
}
