import type { ContactRecord } from "./contact-record.ts";
import { vocabulary } from "./words.ts";

export type Column = Exclude<keyof ContactRecord, "unnamed"> | "organisation" | "firstName" | "lastName";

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
});

/** The columns that a row names, if it is the row of headings. A remark in brackets is no part of a heading. */
export function columnsOf(cells: string[]): (Column | undefined)[] | undefined {
  const columns = cells.map((cell) => (cell.length > 80 ? undefined : columnNamed(cell.replace(/\(.*\)/, ""))));
  return columns.some((column) => column === "name" || column === "organisation" || column === "email")
    ? columns
    : undefined;
}
