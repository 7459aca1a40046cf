import type { Wishes } from "../../d1/schema/interviews.ts";
import { PERSONAL_LINK } from "../mail/signing.ts";

export type Voice = Pick<Wishes, "language" | "form">;

const ENGLISH = {
  greeting: (person: string | null) => (person ? `Dear ${person}` : "Hello"),
  closing: "Kind regards",
  subject: (site: string) => `Your interview with ${site}`,
  accepted: (questions: number, day: string | null) =>
    `Thank you, we are glad. We will read up on your work and send you ${questions} question${questions === 1 ? "" : "s"} ` +
    `${day ? `from ${day} on` : "shortly"}. Nothing appears before you have confirmed the text.`,
  questions: (list: string) =>
    `Here is what we would like to ask:\n\n${list}\n\n` +
    "Just reply, in one mail or several, or attach a PDF or Word file. You will see the text before it appears.",
  review: (days: number) =>
    "Thank you for your answers. On this page you can read the text, correct it, add a portrait and a logo, and confirm it:\n\n" +
    `${PERSONAL_LINK}\n\nThe link is for you alone and works for ${days} days. Nothing appears until you confirm.`,
  freshLink:
    `To make sure that it is you, please confirm your interview through this fresh link:\n\n${PERSONAL_LINK}\n\n` +
    "If you did not ask for it, you need do nothing. Nothing appears until you confirm.",
  remindOfQuestions: (list: string) =>
    `In case it got lost, here is what we asked:\n\n${list}\n\nThere is no hurry, and we will not remind you again.`,
  remindOfText: `Your interview is ready for you to read:\n\n${PERSONAL_LINK}\n\nThere is no hurry, and we will not remind you again.`,
  live: (url: string) => `Your interview is online. Thank you for taking part.\n\n${url}`,
  badge: (profile: string, html: string) =>
    `Your profile is at ${profile}\n\nThis puts our badge on a page:\n\n${html}`,
  request:
    "If you like, we would be glad of a link from your website. That is entirely up to you, and we will not ask again.",
  mentionSubject: (site: string) => `You are mentioned in ${site}`,
  mention: (organisation: string, title: string, url: string) =>
    `Our article “${title}” mentions ${organisation}:\n\n${url}\n\nIf anything in it is wrong, just reply.`,
  thanksSubject: "Thank you for the link",
  thanks: (url: string) => `We saw that you link to us on ${url}\n\nThank you very much.`,
  source: (organisation: string) => `Written interview with ${organisation}`,
  method: (organisation: string) =>
    `An AI conducted this interview in writing. ${organisation} has confirmed the text.`,
};

/** The whole name where its first word is a title, an initial or the surname. */
function firstNameOf(person: string): string {
  return /^(?!(?:Frau|Herrn?|Dr|Prof|Mrs?|Ms) )[\p{L}\p{M}-]+(?= )/u.exec(person)?.[0] ?? person;
}

function german(informal: boolean): typeof ENGLISH {
  const say = (sie: string, du: string) => (informal ? du : sie);
  const noHurry = `Es eilt nicht, und wir erinnern ${say("Sie", "dich")} kein weiteres Mal.`;
  return {
    greeting: (person) => say(`Guten Tag ${person ?? ""}`, `Hallo ${firstNameOf(person ?? "")}`).trim(),
    closing: "Herzlich",
    subject: (site) => `${say("Ihr", "Dein")} Interview mit ${site}`,
    accepted: (questions, day) =>
      `Vielen Dank, das freut uns. Wir lesen uns ein und schicken ${say("Ihnen", "dir")} ${day ? `ab dem ${day}` : "in Kürze"} ` +
      `${questions} Frage${questions === 1 ? "" : "n"}. Nichts erscheint, bevor ${say("Sie", "du")} den Text ` +
      `bestätigt ${say("haben", "hast")}.`,
    questions: (list) =>
      `Das möchten wir gerne wissen:\n\n${list}\n\n${say("Antworten Sie", "Antworte")} einfach in einer oder mehreren E-Mails, ` +
      `auch mit einer PDF- oder Word-Datei. ${say("Sie sehen", "Du siehst")} den Text, bevor er erscheint.`,
    review: (days) =>
      `Danke für ${say("Ihre", "deine")} Antworten. Hier ${say("können Sie", "kannst du")} den Text lesen, korrigieren, ` +
      `um ein Porträt und ein Logo ergänzen und bestätigen:\n\n${PERSONAL_LINK}\n\n` +
      `Der Link ist persönlich und gilt ${days} Tage. Ohne ${say("Ihre", "deine")} Bestätigung erscheint nichts.`,
    freshLink:
      `Damit niemand anders für ${say("Sie", "dich")} entscheidet: Bitte ${say("bestätigen Sie Ihr", "bestätige dein")} Interview ` +
      `über diesen neuen Link.\n\n${PERSONAL_LINK}\n\nFalls ${say("Sie", "du")} ihn nicht angefordert ${say("haben", "hast")}, ` +
      "ist nichts zu tun. Ohne Bestätigung erscheint nichts.",
    remindOfQuestions: (list) => `Falls es untergegangen ist, hier noch einmal unsere Fragen:\n\n${list}\n\n${noHurry}`,
    remindOfText: `${say("Ihr", "Dein")} Interview liegt zum Lesen bereit:\n\n${PERSONAL_LINK}\n\n${noHurry}`,
    live: (url) => `${say("Ihr", "Dein")} Interview ist online. Danke fürs Mitmachen.\n\n${url}`,
    badge: (profile, html) => `Das Profil steht unter ${profile}\n\nSo kommt unser Badge auf eine Seite:\n\n${html}`,
    request:
      `Wenn ${say("Sie mögen", "du magst")}, freuen wir uns über einen Link von ${say("Ihrer", "deiner")} Website. ` +
      "Das ist ganz freiwillig, und wir fragen nicht noch einmal.",
    mentionSubject: (site) => `Eine Erwähnung in ${site}`,
    mention: (organisation, title, url) =>
      `Unser Artikel «${title}» erwähnt ${organisation}:\n\n${url}\n\nFalls etwas nicht stimmt, genügt eine Antwort auf diese E-Mail.`,
    thanksSubject: "Danke für den Link",
    thanks: (url) => `Wir haben ${say("Ihren", "deinen")} Link zu uns gesehen: ${url}\n\nVielen Dank dafür.`,
    source: (organisation) => `Schriftliches Interview mit ${organisation}`,
    method: (organisation) =>
      `Eine KI hat dieses Interview schriftlich geführt. ${organisation} hat den Text bestätigt.`,
  };
}

export type Wording = typeof ENGLISH;

/** The fixed wording of mails. A language other than German gets it in English. */
export function wordingFor({ language, form }: Voice): Wording {
  return language.startsWith("de") ? german(form === "informal") : ENGLISH;
}

/** A body with its greeting and closing. */
export function letter(words: Wording, person: string | null, site: string, body: string): string {
  return `${words.greeting(person)}\n\n${body}\n\n${words.closing}\n${site}`;
}
