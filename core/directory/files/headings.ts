import type { DeclaredFields } from "../../base/settings/public.ts";
import { type ContactRecord, FIELDS } from "./contact-record.ts";
import { unguardFormulas } from "./formula-guard.ts";
import { declaredAs } from "./own-fields.ts";
import { vocabulary } from "./words.ts";

export type Column = Exclude<keyof ContactRecord, "unnamed" | "fields"> | "organisation" | "firstName" | "lastName";

const MAX_HEADING = 80;

/** What a column holds, by its heading in English, German, French or Italian. */
const columnNamed = vocabulary<Column>({
  name: "nom, nome, bezeichnung",
  organisation: `organization, organisation name, organization name, company, company name, business, institution, firma, firmenname,
    unternehmen, betrieb, anbieter, verein, entreprise, société, azienda, ditta, organizzazione`,
  email:
    "mail, email address, mail address, contact email, email adresse, mailadresse, courriel, adresse email, indirizzo email",
  website:
    "web, url, homepage, webseite, internet, internetseite, webadresse, www, domain, site, site web, site internet, sito, sito web",
  person: `contact, contact person, contact name, full name, kontakt, kontaktperson, ansprechpartner, ansprechpartnerin, ansprechperson,
    personne de contact, referente, persona di contatto`,
  firstName: "given name, vorname, prénom",
  lastName: "surname, family name, nachname, familienname, nom de famille, cognome",
  country: "country code, land, ländercode, pays, paese, nazione",
  language: "lang, sprache, korrespondenzsprache, langue, lingua",
  form: "form of address, anredeform, ansprache, du/sie, sie/du",
  basis: "legal basis, grundlage, rechtsgrundlage, base légale, base giuridica",
  obtainedFrom: "source, obtained where, quelle, herkunft, erhalten von, provenance, fonte",
  obtainedAt: "obtained, obtained on, date obtained, date, datum, erhalten am, erfasst am, erhoben am, data",
  category: "type, sector, kategorie, branche, typ, catégorie, categoria",
  city: "town, location, ort, stadt, ortschaft, ville, localité, lieu, città, località",
  description: "beschreibung, beschrieb, descrizione",
  text: "profile text, full text, profiltext, texte, testo",
  attempts: "tries, mails sent, contact attempts, versuche, kontaktversuche, tentatives, tentativi",
  lastContact: `last contacted, last contact date, last mail, contacted at, letzter kontakt, zuletzt kontaktiert, dernier contact,
    ultimo contatto`,
  repliedAt: "replied, replied on, geantwortet, geantwortet am, antwort am, répondu le, risposto il",
  blocked: `opt-out, opted out, unsubscribed, suppressed, do not contact, gesperrt, abgemeldet, sperre, désinscrit, bloqué,
    disiscritto, bloccato`,
  removed: "entfernt, retiré, rimosso",
  profileUrls: `profile url, profile address, profile path, old url, former url, permalink, profil-url, profiladresse, alte url,
    url du profil, url profilo`,
  formerNames: "former name, formerly, früherer name, frühere namen, vormals, ancien nom, nome precedente",
  organisationId: "organization id",
});

/** The columns that a row names, if it is the row of headings. A remark in brackets is no part of a heading. */
export function columnsOf(cells: string[]): (Column | undefined)[] | undefined {
  const columns = cells.map((cell) =>
    cell.length > MAX_HEADING ? undefined : columnNamed(cell.replace(/\(.*\)/, "")),
  );
  return columns.some((column) => column === "name" || column === "organisation" || column === "email")
    ? columns
    : undefined;
}

/** Where each thing stands in a file. */
export interface Layout {
  width: number;
  columns: Map<Column, number>;
  /** The owner's declared fields by their name, and all other columns by their heading. */
  fields: Map<string, number>;
  headings: string[];
  /** Those that repeat the meaning of an earlier one, or are too long for a heading. */
  ignored: string[];
}

/** A declared field has a heading before a synonym does, but not before a column that an export calls so. */
export function layoutOf(cells: string[], declared: DeclaredFields): Layout {
  // A workbook's row has holes where its cells are empty.
  const headings = Array.from(cells, (cell?: string) => unguardFormulas(cell?.trim() ?? "").normalize());
  const layout: Layout = { width: cells.length, columns: new Map(), fields: new Map(), headings, ignored: [] };
  const meanings = columnsOf(cells) ?? [];
  for (const [index, heading] of headings.entries()) {
    const column = meanings[index];
    const isFree = column !== undefined && !layout.columns.has(column);
    const own = declaredAs(heading, declared);
    const field = own ?? (column || heading.length > MAX_HEADING || heading in Object.prototype ? "" : heading);
    if (isFree && (!own || FIELDS.some((name) => name.toLowerCase() === heading.toLowerCase())))
      layout.columns.set(column, index);
    else if (field && !layout.fields.has(field)) layout.fields.set(field, index);
    else if (heading) layout.ignored.push(heading);
  }
  return layout;
}
