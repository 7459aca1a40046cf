import { expect, test } from "vitest";
import { isOptOut } from "./opt-out.ts";

test.each([
  "Unsubscribe",
  "STOP!\n\nAda",
  "Hi,\nplease unsubscribe me\nThanks",
  "not interested please remove me from your list",
  "Thanks, but please take us off your\nmailing list.",
  "I don’t want to receive any more emails from you.",
  "Do not contact me again.",
  "Could you stop emailing me?",
  "I would like to opt out.",
  "Bitte keine weiteren E-Mails.",
  "Kein Interesse, bitte nehmen Sie mich aus Ihrem Verteiler.",
  "Bitte tragen Sie uns aus.",
  "Ich möchte nicht mehr kontaktiert werden.",
  "Wir haben kein Interesse, bitte keine weiteren Mails.",
  "Merci de me désinscrire.",
  "Ne me contactez plus.",
  "Veuillez retirer mon adresse de votre liste.",
  "Vi prego di cancellarmi dalla vostra lista.",
  "Non contattatemi più.",
  "Non desidero ricevere altre email.",
  "Hello,\n\nSTOP\n\nAda",
  "Sehr geehrte Damen und Herren\n\nAbmeldung",
  "Bonjour,\n\nDésinscription\n\nMerci",
  "Not interested, please don't write again.",
  "Please don't send me emails.",
  "Bitte keine Werbung mehr.",
  "Bitte löschen Sie meine Adresse.",
  "Ich möchte keine E-Mails von Ihnen erhalten.",
  "Merci de supprimer mon adresse.",
  "Vorrei annullare l'iscrizione.",
])("%j opts out", (text) => {
  expect(isOptOut({ subject: "Re: An interview", text })).toBe(true);
});

test.each([
  "Please don't unsubscribe me!",
  "I do not want to unsubscribe.",
  "No need to remove me from your list.",
  "Please don't stop emailing me.",
  "Don't contact me before Monday.",
  "We tell our staff to stop sending emails after six.",
  "Members who want to opt out of the pension plan may do so.",
  "Bitte melden Sie mich nicht ab.",
  "Bitte nicht aus dem Verteiler nehmen.",
  "Ich habe keine weiteren E-Mails erhalten.",
  "Je ne veux pas me désinscrire.",
  "Non cancellatemi dalla lista.",
  "Yes, gladly.\n\n> Unsubscribe: https://example.org/u/1\n> Reply and say: remove me from your list",
  "Yes, gladly.\n\nIf you don't want to receive any more emails, reply with: unsubscribe me.",
  "Gerne.\n\nWenn Sie keine weiteren E-Mails wünschen, können Sie sich hier abmelden: https://example.org/u/1",
  "Yes, gladly.\n\n--\nAda, Example Ltd\nUnsubscribe",
  "Yes, gladly.\n\nUnsubscribe: https://example.org/u/1",
  "Gerne.\n\nKeine weiteren E-Mails: https://example.org/u/1",
  "Hi, yes gladly.\nUnsubscribe",
  "Please don't send me emails with attachments.",
  "Bitte löschen Sie meine Adresse nicht.",
  "Bitte löschen Sie meine Adresse aus dem Artikel.",
  "Merci de ne pas supprimer mon adresse.",
  "Non voglio annullare l'iscrizione.",
])("%j does not", (text) => {
  expect(isOptOut({ subject: "Re: An interview", text })).toBe(false);
});

test("a subject opts out, unless it is ours", () => {
  expect(isOptOut({ subject: "unsubscribe", text: "" })).toBe(true);
  expect(isOptOut({ subject: "Remove me from your list", text: "" })).toBe(true);
  expect(isOptOut({ subject: "Re: No more emails", text: "A fine article." })).toBe(false);
});
