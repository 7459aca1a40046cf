import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { after, DAY } from "../../base/time.ts";
import { sitePath } from "../../editorial/format/link-targets.ts";
import { normaliseAddress } from "../address.ts";
import { countryCode, languageTag } from "./places.ts";
import { vocabulary } from "./words.ts";

/** Reads a cell that is not empty. */
export type CellReader<Value> = (text: string) => Value | Refusal;

export const bad = (text: string, fault: string): Refusal => refusal("BAD_CELL", `"${text.slice(0, 80)}" ${fault}`);

const orElse =
  <Value>(read: (text: string) => Value | undefined, fault: string): CellReader<Value> =>
  (text) => {
    const value = read(text);
    return value === undefined ? bad(text, fault) : value;
  };

export const readCountry = orElse(countryCode, "is not a country. Write its name or a code such as CH.");
export const readLanguage = orElse(languageTag, "is not a language. Write its name or a code such as de.");

export const readForm = orElse(
  vocabulary({
    formal: "sie, vous, lei, formell, förmlich, formel, formale",
    informal: "du, tu, informell, informel, informale",
  }),
  "is not a form of address. Write formal or informal.",
);

export const readBasis = orElse(
  vocabulary({
    consent: "opt-in, einwilligung, zustimmung, consentement, consenso",
    customer: "client, kunde, kundin, kundenbeziehung, cliente",
    editorial: "editorial enquiry, editorial inquiry, redaktionell, redaktionelle anfrage, rédactionnel, editoriale",
    none: "keine, aucune, nessuna",
  }),
  "is not a basis for writing. Write consent, customer, editorial or none.",
);

const YES = "y, true, x, 1, ja, j, wahr, oui, vrai, sì, vero";
const NO = "n, false, 0, nein, falsch, non, faux, falso";

const yesOrNo = vocabulary({ yes: YES, no: NO });

export const readFlag = orElse(
  (text) => ({ yes: true as const, no: null, neither: undefined })[yesOrNo(text) ?? "neither"],
  "is neither yes nor no.",
);

const blockedFor = vocabulary({
  "opt-out": `yes, ${YES}, opted out, unsubscribed, complaint, blocked, gesperrt, abgemeldet, désinscrit, disiscritto`,
  bounce: "bounced, hard bounce, undeliverable, unzustellbar",
  operator: "by hand",
  no: NO,
});

/** A date is the day of an opt-out. */
export function readBlocked(text: string): "opt-out" | "bounce" | "operator" | null | Refusal {
  const reason = blockedFor(text) ?? (refused(readDay(text)) ? undefined : "opt-out");
  if (reason) return reason === "no" ? null : reason;
  return bad(text, "is neither yes nor no, so the address is blocked until you lift that.");
}

export const readCount = orElse(
  (text) => (/^\d{1,4}([.,]0+)?$/.test(text) ? Number.parseInt(text, 10) : undefined),
  "is not a count. Write a whole number such as 2.",
);

export const readOrganisationId = orElse(
  (text) => /^org_[0-9a-f]{12,16}$/.exec(text)?.[0],
  "is not an id from an export. Leave it empty for a new organisation.",
);

/** The path of an address on the owner's site, if a redirect can be made of it. `*` and `:` would be wildcards there. */
export function readPath(text: string): string | Refusal {
  const isWhole = /^(https?:\/\/|[\w-]+(\.[\w-]+)+\/)/i.test(text);
  const url = URL.parse(isWhole ? text.replace(/^(?!https?:)/i, "https://") : text, "https://site.invalid");
  const path = url && /^https?:$/.test(url.protocol) && !url.search ? sitePath(url.pathname) : "/";
  if (path !== "/" && path.length <= 500 && !/[*:]/.test(path)) return path;
  return bad(text, "cannot be redirected. Write a path such as /agencies/sample/, without ?, * or a colon.");
}

/** One path, or several with commas or line ends between them. */
export function readPaths(text: string): string[] | Refusal {
  const paths = text.split(/\s*\n\s*|[,;|]?\s+(?=\/|https?:)/).map(readPath);
  return paths.find(refused) ?? paths.flatMap((path) => (refused(path) ? [] : path));
}

/** A bare address, a `mailto:` link or `Name <address>`. */
export function readEmail(text: string): { address: string; person: string | null } | Refusal {
  const [, name = "", inner = text] = /^([^<>]*)<([^<>]*)>$/.exec(text) ?? [];
  const address = normaliseAddress(inner.replace(/^mailto: ?([^?]*).*/i, "$1").replace(/[;,]$/, ""));
  const person = name.trim().replace(/^"(.*)"$/, "$1");
  const isAlone = !person.includes("@") || normaliseAddress(person) === address;
  if (address && isAlone) return { address, person: person && !person.includes("@") ? person : null };
  return bad(text, text.split("@").length > 2 ? "holds several addresses. Give each a row." : "is not a mail address.");
}

export function readWebsite(text: string): string | Refusal {
  const url = URL.parse(text.includes("://") ? text : `https://${text}`);
  if (
    !url ||
    !/^https?:$/.test(url.protocol) ||
    url.username ||
    !/\.[a-z][a-z\d-]+$/.test(url.hostname) ||
    /\s/.test(text)
  ) {
    return bad(text, "is not a website. Write one address, such as example.org.");
  }
  return url.href === `${url.origin}/` ? url.origin : url.href;
}

const MONTHS = Object.fromEntries(
  Array.from({ length: 12 }, (_, month) => [
    String(month + 1),
    ["en", "en-GB", "de", "fr", "it"]
      .flatMap((locale) => (["long", "short"] as const).map((style) => monthName(locale, style, month)))
      .join(","),
  ]),
);
const monthNumber = vocabulary(MONTHS);

function monthName(locale: string, style: "long" | "short", month: number): string {
  return new Date(Date.UTC(2000, month, 15)).toLocaleDateString(locale, { month: style });
}

const EXCEL_EPOCH = new Date("1899-12-30");
const TIME_OF_DAY = /(T|,? )\d\d?:\d\d.*$/;

/** An ISO day from `2027-01-31`, `31.1.2027`, `31 January 2027`, Excel's count of days, or slashes that read one way only. */
export function readDay(text: string): string | Refusal {
  if (/^[2-6]\d{4}([.,]\d+)?$/.test(text))
    return after(EXCEL_EPOCH, Number.parseInt(text, 10) * DAY)
      .toISOString()
      .slice(0, 10);
  const written = text.replace(TIME_OF_DAY, "").replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3");
  const [a = "", b = "", c = "", ...rest] = written.split(/[\s,./-]+/);
  const readsBothWays = /^\d\d?[/-]\d/.test(written);
  const readings =
    a.length === 4 && Number(a) ? [[a, b, c]] : [[c, b, a], ...(readsBothWays || !Number(a) ? [[c, a, b]] : [])];
  const days = [...new Set(readings.flatMap((reading) => isoDay(reading) ?? []))];
  if (days.length > 1) return bad(text, `can mean ${days.join(" or ")}. Write the date in that form.`);
  return (rest.length === 0 && days[0]) || bad(text, "is not a date. Write it like 2027-01-31 or 31.01.2027.");
}

function isoDay([year = "", month = "", day = ""]: string[]): string | undefined {
  const century = year.length === 2 ? (year < "70" ? "20" : "19") : "";
  const iso = `${century}${year}-${(monthNumber(month) ?? month).padStart(2, "0")}-${day.padStart(2, "0")}`;
  return /^\d{4}-\d\d-\d\d$/.test(iso) && new Date(iso).toJSON()?.startsWith(iso) ? iso : undefined;
}
