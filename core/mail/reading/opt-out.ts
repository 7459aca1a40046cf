import { oneLine } from "../../base/one-line.ts";
import { anyOf } from "./any-of.ts";

// All patterns see one clause, in lower case and without accents.
const LEAVE = anyOf(
  /\b(remove|delete|take|drop|strike) (me|us|my|our|this (e-?mail )?address)\b.{0,40}\b(lists?|mailings?|database|newsletter)\b/,
  /\b(remove|delete) (me|us|(my|our|this) (e-?mail )?address)( please| now| immediately| thanks)?$|\btake (me|us) off$/,
  /\bunsubscribe (me|us|(my|our|this) (e-?mail|address))\b|\bopt (me|us) out\b|\bleave (me|us) alone/,
  /(please |(want|like|wish) to |do i |can i )(unsubscribe|opt[- ]?out|be (removed|unsubscribed|taken off))( please| now)?$/,
  /(please|(want|like|wish) to) (unsubscribe|opt[- ]?out|be (removed|unsubscribed|taken))( from| of| off)+ (your|th[ie]se?|all|further)/,
  /\b(stop|quit|cease) (e-?mailing|mailing|contacting|spamming|messaging|writing to|writing|bothering) (me|us)\b/,
  /(^|please |you )stop ((sending )?(me |us )?(these |the |your |all )?(e-?mails|mails|messages|spam)|e-?mailing|spamming|writing$)/,
  /\b(mich|uns|adresse)\b.{0,50}\b(abmelden|austragen)\b|\b(melden?|tragen?)\b.{0,15}\b(mich|uns)\b.{0,50}\b(ab|aus)$/,
  /\b(entfern|streich|losch|nehm|nimm)\w*.{0,15}\b(mich|uns|adresse)\b.{0,30}(verteiler|liste|datenbank|newsletter)/,
  /\b(aus|von|vom)\b.{0,30}(verteiler|liste|datenbank).{0,15}\b(entfern|streich|losch|nehm|austrag)/,
  /\bbitte (um )?(abmeld|austrag)|\bhor(en sie|t)? (bitte )?auf.{0,30}(schreiben|kontaktieren|mails)|\b(mich|uns) (bitte )?in ruhe$/,
  /\b(entfern|streich|losch)\w* (sie )?(bitte )?(meine|unsere) (e-?mail-?)?adresse( bitte)?$/,
  /\b(retir|supprim|effac)(er|ez) (mon|notre) adresse( e-?mail)?( svp)?$/,
  /\b(me|nous) (desinscrire|desabonner)|\b(desinscri|desabonne)\w+[- ](moi|nous)/,
  /\b(retir|supprim|enlev|ray)\w+\b.{0,30}\bde (votre|vos|cette) (liste|fichier|base)/,
  /\b(arrete|cesse)[zr]? de (m'|me |nous )(ecrire|contacter|envoyer)/,
  /\bdisiscriv\w*(mi|ci)\b|\b(cancella|rimuov|rimoss|togli|elimina)\w*\b.{0,30}\bdall?a (vostra |sua |tua )?(lista|mailing|newsletter)/,
  /\b(vorrei|voglio|desidero|prego di) (annullare|cancellare) (l'|la mia )iscrizione( alla (lista|newsletter)|$)/,
  /\b(cancellate|rimuovete)(mi|ci)\b|\bsmett\w+ di (scriver|contattar|inviar|mandar)(mi|ci)/,
);

/** Requests that are negative in form. */
const NO_MORE = anyOf(
  /\b(do not|don't|dont|never) (ever )?(contact|e-?mail|mail|write to|write|message) (me|us)( ever)?( again| any ?more| further|$)/,
  /^(please )?(do not|don't|dont|never) ((contact|e-?mail|write) again|send (me|us) (any )?(e-?)?mails)$/,
  /\b(not|don't|dont|no longer) (want|wish) (to )?(be contacted( again| any ?more| further|$)|hear from you)/,
  /\b(not|don't|dont|no longer) (want|wish) to (receive|get) (any |your |these )?(more |further )?((e-?)?mails|messages)/,
  /(^|please )no (more|further) (e-?mails|mails|messages|contact)( please|$)/,
  /\b(not|don't) (want|send)( me| us)? (any ?)?(more|further) ((e-?)?mails|messages)/,
  /\bkeine (weiteren? (e-?mails?|mails?|nachrichten|kontaktaufnahme|zusendungen)|(e-?mails?|mails?|nachrichten) (von \w+ )?mehr)/,
  /\bbitte keine werbung( mehr)?$|\b(mochte|mochten|will|wollen|wunschen?) keine (e-?mails|mails|werbung) von (ihnen|euch|dir)/,
  /\b(kontaktier|schreib)\w* (sie )?(mich|uns|mir) (bitte )?(nicht mehr|nie (wieder|mehr))/,
  /\b(nicht mehr|nie wieder) (zu )?(kontaktier|an(ge)?schr)/,
  /\bne (m'|me |nous )(ecri|contact|envo)\w+ plus|\bne plus (m'|me |nous )(ecrire|contacter|envoyer)/,
  /\bne (veux|voulons|souhaite|souhaitons|desire) plus (recevoir|etre contact)/,
  /\bnon (mi |ci )?(contatt|scriv|invi|mand)(ate|ete|are|ere|armi|ermi|arci|erci|atemi|etemi|ateci|eteci|i|a) piu\b/,
  /\bnon (voglio|vogliamo|desider\w+) (piu (ricevere|essere contattat)|ricevere (piu|altr|ulterior)|essere (piu )?contattat)/,
);

/** One word is enough where it is the subject, or the first line after any greeting. */
const ALONE = anyOf(
  /^(please |bitte )?(unsubscribe|stopp?|remove|opt[- ]?out|abmelden|abmeldung|austragen|abbestellen)( please| bitte| thanks| danke)?$/,
  /^(desinscription|desabonnement|desinscrire|desabonner|disiscrizione|cancellami|rimuovimi)( svp| merci| grazie)?$/,
);

const GREETINGS = [
  "hi|hello|dear|good (morning|afternoon|evening|day)",
  "hallo|guten (tag|morgen|abend)|gruezi|sehr geehrter?|lieber?",
  "bonjour|(madame, )?monsieur|madame",
  "buongiorno|salve|gentil[ei]|ciao",
];
/** A first line that only greets, with or without a name. */
const GREETING = new RegExp(String.raw`^(${GREETINGS.join("|")})\b[^,.!?\n]{0,40}[,.!]? *\n\s*`);

const DENIED_BEFORE =
  /(\b(not|dont|never|no need|nicht|ne|pas|non)|n't) ((you|to|ask\w*|need|have|want|wish|me|nous|mi|voglio) )*$/;
const DENIED_WITHIN = /\b(nicht|keinesfalls|pas)\b/;

/** "I have had no further mails" reports, and asks nothing. */
const REPORTED = /\b(habe|haben|hatte|hatten|kamen)\b.{0,40}\bkeine (weiteren? )?(e-?mail|mail|nachricht)/;

/** A footer tells its reader how to leave; a sender speaks of themselves. */
const INSTRUCTION = anyOf(
  /\b(if you (do not|don't|no longer|would (rather|prefer|like)|'d|prefer|wish|want)|you (can|may) (unsub|opt)|(click|tap) here)/,
  /^ ?to (unsubscribe|opt out|stop)|\breply (with )?["“']/,
  /(unsubscribe|abmelden|mails|nachrichten)( here| hier)?: <?https?:/,
  /\b((wenn|falls) (sie|du) (keine|nicht)|(mochten sie|mochtest du|wunschen sie) keine|(konnen sie sich|kannst du dich))/,
  /\b(si vous ne|pour (vous|ne plus)|se non (desidera|desideri|vuo|vol))/,
);

const OPENING_LENGTH = 20_000;

/** Whether newly written text asks not to be written to again, in English, German, French or Italian. */
export function isOptOut({ subject, text }: { subject: string; text: string }): boolean {
  const written = text
    .slice(0, OPENING_LENGTH)
    .replace(/^ {0,3}>.*/gm, "")
    .trim();
  const topic = subject.slice(0, OPENING_LENGTH).replace(/^(\s*(re|aw|r|fwd?|wg|tr) ?:)+/i, "");
  const [firstLine = ""] = plain(written).replace(GREETING, "").split("\n", 1);
  if ([plain(topic), firstLine].some((line) => ALONE.test(line.replace(/[^a-z -]/g, "").trim()))) return true;

  const isOurSubject = topic !== subject;
  return plain(isOurSubject ? written : `${subject}.\n${written}`)
    .split(/[.!?;](?:\s|$)|\n\s*\n/)
    .filter((sentence) => !INSTRUCTION.test(oneLine(sentence)))
    .flatMap(clausesOf)
    .some(asksToLeave);
}

function plain(text: string): string {
  return text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'");
}

/** A comma may end a clause or stand inside one, so both readings are tried. A short line is taken to end one. */
function clausesOf(sentence: string): string[] {
  const unwrapped = sentence.replace(/(?<=.{55})\n/g, " ");
  return [sentence.replaceAll(",", ""), ...unwrapped.split(/[,\n]| [-–—] | (?:and|so|but|und|et) /)].map(oneLine);
}

function asksToLeave(clause: string): boolean {
  if (NO_MORE.test(clause)) return !REPORTED.test(clause);
  const request = LEAVE.exec(clause);
  if (!request) return false;
  const before = clause.slice(Math.max(0, request.index - 60), request.index);
  return !DENIED_BEFORE.test(before) && !DENIED_WITHIN.test(request[0]);
}
