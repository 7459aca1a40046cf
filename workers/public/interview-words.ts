import { MAX_PICTURE_MEGABYTES } from "../../core/interviews/pictures.ts";
import { MAX_CORRECTIONS } from "../../core/interviews/review.ts";
import type { Voice } from "../../core/interviews/wording.ts";

const ENGLISH = {
  lang: "en",
  heading: "Your interview",
  lead: "This is the text as it would appear. Nothing is published until you confirm it.",
  yourTurn: "Is this right?",
  portrait: "Portrait (optional)",
  logo: "Logo (optional)",
  pictures:
    `JPEG, PNG or WebP, up to ${MAX_PICTURE_MEGABYTES} MB each. Send only pictures that we may publish. ` +
    "A portrait is cropped to 16:9.",
  received: "We have one. Another replaces it.",
  corrections: "Corrections",
  correctionsHint: "Say what should change, and write out any new sentence. You then get the new text to read.",
  confirm: "Confirm and publish",
  correct: "Send corrections",
  linkSent:
    "One more step: to make sure that it is you, we are mailing you a fresh link. At night it waits for the morning. " +
    "Please confirm there. Any pictures that you chose are kept.",
  notDone: "That did not work, so nothing was done. Please reply to our mail.",
  withdrawal: "I would rather withdraw",
  withdrawalHint: "The interview will not appear, or is taken down if it has. This cannot be undone.",
  withdraw: "Withdraw the interview",
  states: {
    writing: "Thank you. We are revising the text and will mail you when it is ready.",
    confirmed: "Thank you, the text is confirmed. We will mail you when it is online.",
    live: "Your interview is online.",
    withdrawn: "The interview is withdrawn.",
  },
  faults: {
    CHANGED: "The text has changed since you opened it, so nothing was done. Please read it again.",
    UNSENT_CORRECTIONS: "You have typed corrections. Send them, or empty the field to confirm the text as it is.",
    NO_CORRECTIONS: "Please write what should change.",
    TOO_LARGE: `That is too much text. Corrections may have ${MAX_CORRECTIONS} characters.`,
    BAD_IMAGE: `A picture could not be read, so nothing was done. Use JPEG, PNG or WebP of up to ${MAX_PICTURE_MEGABYTES} MB.`,
    DAILY_CAP: "That was too many tries for one day. Please come back tomorrow, or reply to our mail.",
  } as Record<string, string>,
};

export type PageWords = typeof ENGLISH;

function german(say: (sie: string, du: string) => string): PageWords {
  return {
    lang: "de",
    heading: say("Ihr Interview", "Dein Interview"),
    lead: `So würde der Text erscheinen. Ohne ${say("Ihre", "deine")} Bestätigung wird nichts veröffentlicht.`,
    yourTurn: "Stimmt das so?",
    portrait: "Porträt (freiwillig)",
    logo: "Logo (freiwillig)",
    pictures:
      `JPEG, PNG oder WebP, je bis ${MAX_PICTURE_MEGABYTES} MB. Bitte nur Bilder, die wir veröffentlichen dürfen. ` +
      "Ein Porträt wird auf 16:9 zugeschnitten.",
    received: "Wir haben eines. Ein neues ersetzt es.",
    corrections: "Korrekturen",
    correctionsHint: `Was soll sich ändern? Neue Sätze bitte ausschreiben. Danach ${say("erhalten Sie", "erhältst du")} den neuen Text.`,
    confirm: "Bestätigen und veröffentlichen",
    correct: "Korrekturen senden",
    linkSent:
      `Noch ein Schritt: Zur Sicherheit schicken wir ${say("Ihnen", "dir")} per E-Mail einen neuen Link. ` +
      "Nachts kommt er erst am Morgen. Bitte dort bestätigen. Gewählte Bilder bleiben erhalten.",
    notDone: "Das hat nicht geklappt, nichts ist geschehen. Bitte auf unsere E-Mail antworten.",
    withdrawal: "Ich möchte lieber zurückziehen",
    withdrawalHint: "Das Interview erscheint nicht oder wird wieder entfernt. Das lässt sich nicht rückgängig machen.",
    withdraw: "Interview zurückziehen",
    states: {
      writing: "Danke. Wir überarbeiten den Text und melden uns per E-Mail.",
      confirmed: "Danke, der Text ist bestätigt. Wir melden uns per E-Mail, sobald er online ist.",
      live: "Das Interview ist online.",
      withdrawn: "Das Interview ist zurückgezogen.",
    },
    faults: {
      CHANGED: "Der Text hat sich inzwischen geändert, deshalb ist nichts geschehen. Bitte noch einmal lesen.",
      UNSENT_CORRECTIONS: "Im Feld stehen Korrekturen. Bitte senden, oder das Feld leeren und den Text so bestätigen.",
      NO_CORRECTIONS: "Bitte angeben, was sich ändern soll.",
      TOO_LARGE: `Das ist zu viel Text. Korrekturen dürfen ${MAX_CORRECTIONS} Zeichen haben.`,
      BAD_IMAGE: `Ein Bild war nicht lesbar, nichts wurde gesendet. Bitte JPEG, PNG oder WebP bis ${MAX_PICTURE_MEGABYTES} MB.`,
      DAILY_CAP:
        "Das waren zu viele Versuche für einen Tag. Bitte morgen wiederkommen oder auf unsere E-Mail antworten.",
    },
  };
}

export function pageWordsFor({ language, form }: Voice): PageWords {
  return language.startsWith("de") ? german((sie, du) => (form === "informal" ? du : sie)) : ENGLISH;
}

/** Without a valid link the reader's language is unknown. */
export const DEAD_LINK =
  "This link is incomplete or has expired. Reply to our mail to get a new one.\n\n" +
  "Dieser Link ist unvollständig oder abgelaufen. Für einen neuen genügt eine Antwort auf unsere E-Mail.\n";

export const TOO_LARGE =
  `The pictures are too large: up to ${MAX_PICTURE_MEGABYTES} MB each. Please go back.\n\n` +
  `Die Bilder sind zu schwer: je bis ${MAX_PICTURE_MEGABYTES} MB. Bitte zurückgehen.\n`;
