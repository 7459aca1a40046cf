import { expect, test } from "vitest";
import { mayBePrivacyRequest } from "./privacy-request.ts";

test.each([
  [true, "Please delete my personal\ndata."],
  [true, "Which information do you hold about me?"],
  [true, "Bitte löschen Sie meine personenbezogenen Daten."],
  [true, "Auskunftsbegehren nach Art. 25 DSG"],
  [true, "Veuillez effacer mes données."],
  [true, "Vi chiedo di cancellare i miei dati."],
  [false, "Where is the data behind this article from?"],
  [false, "Welche Daten passen Ihnen für das Interview?"],
])("a privacy request is %s for %j", (expected, text) => {
  expect(mayBePrivacyRequest({ subject: "Hello", text })).toBe(expected);
});
