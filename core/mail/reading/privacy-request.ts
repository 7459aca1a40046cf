import { anyOf } from "./any-of.ts";

const WORDING = anyOf(
  /\b(gdpr|dsgvo|dsg|rgpd|lpd|ccpa)\b|data (protection|subject)|subject access|right (to be forgotten|of access|to erasure)/,
  /\b(my|our) (personal )?(data|details|information)\b|\b(data|information)\b.{0,40}\b(about|on) me\b/,
  /\b(meine[rn]?|unsere[rn]?) (\p{L}+ )?daten\b|\bdaten\b.{0,40}(über|ueber) mich|auskunfts(begehren|recht|ersuchen)|datenschutzgesetz/u,
  /\b(mes|nos) donn[ée]es|donn[ée]es.{0,40}me concern|droit (d['’]acc[èe]s|[àa] l['’](oubli|effacement))/,
  /\b(miei|nostri) dati\b|dati.{0,40}mi riguardano|diritto (di accesso|all['’]oblio|alla cancellazione)/,
);

const OPENING_LENGTH = 20_000;

/** For a mail that the model does not read: whether its words suggest a request for data or its erasure. It errs towards yes. */
export function mayBePrivacyRequest({ subject, text }: { subject: string; text: string }): boolean {
  return WORDING.test(`${subject} ${text.slice(0, OPENING_LENGTH)}`.replace(/\s+/g, " "));
}
