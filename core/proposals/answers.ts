import { PROPOSAL_FORM } from "./form.ts";

const { minText, maxText, maxUrl } = PROPOSAL_FORM;

/** How a proposal can end. The site has a page for each, below /propose/, even while it has no form. */
export const ANSWERS = {
  TAKEN: { status: 200, page: "sent" },
  INVALID_INPUT: { status: 400, page: "invalid" },
  NOT_VERIFIED: { status: 403, page: "not-verified" },
  CLOSED: { status: 404, page: "closed" },
  TOO_MANY: { status: 429, page: "too-many" },
  UNAVAILABLE: { status: 503, page: "unavailable" },
} as const;
export type Ending = keyof typeof ANSWERS;

const ENGLISH = {
  language: "en",
  TAKEN: "Thank you. Your proposal has arrived. Nothing of it is published before a person has reviewed it.",
  INVALID_INPUT: `Not sent. Please go back, and write ${minText} to ${maxText} characters, with an address of at most ${maxUrl}.`,
  NOT_VERIFIED: "Not sent, since the check for people did not pass. It needs JavaScript. Please load the form anew.",
  TOO_MANY: "Not sent, since we take no more proposals today. Please try again tomorrow.",
  UNAVAILABLE: "Not sent, because of a fault on our side. Please try again later.",
  CLOSED: "Not sent, since we take no proposals at present.",
  sent: "Proposal sent",
  notSent: "Proposal not sent",
  yours: "Your text, to copy",
  back: "Back to the site",
};
const GERMAN: typeof ENGLISH = {
  language: "de",
  TAKEN:
    "Vielen Dank. Ihr Vorschlag ist angekommen. Nichts davon wird veröffentlicht, bevor ein Mensch es geprüft hat.",
  INVALID_INPUT: `Nicht gesendet. Bitte schreiben Sie ${minText} bis ${maxText} Zeichen, und als Adresse höchstens ${maxUrl}.`,
  NOT_VERIFIED: "Nicht gesendet, da die Prüfung fehlschlug. Sie braucht JavaScript. Bitte laden Sie das Formular neu.",
  TOO_MANY: "Nicht gesendet, da wir heute keine Vorschläge mehr annehmen. Bitte versuchen Sie es morgen wieder.",
  UNAVAILABLE: "Nicht gesendet, wegen einer Störung bei uns. Bitte versuchen Sie es später wieder.",
  CLOSED: "Nicht gesendet, da wir zurzeit keine Vorschläge annehmen.",
  sent: "Vorschlag gesendet",
  notSent: "Vorschlag nicht gesendet",
  yours: "Ihr Text, zum Kopieren",
  back: "Zurück zur Website",
};

export function answerWords(language: string): typeof ENGLISH {
  return language.startsWith("de") ? GERMAN : ENGLISH;
}
