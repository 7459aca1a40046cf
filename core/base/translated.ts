import { z } from "zod";

/** A text in the owner's language, or one in English with translations by language: `{ en: "…", de: "…" }`. */
export type Translated = string | { en: string; [language: string]: string };

export function translated(text: z.ZodString): z.ZodType<Translated> {
  return z.union([text, z.object({ en: text }).catchall(text)], {
    error: "give one line of text, or one for each language, with en among them",
  });
}

/** The text for a reader of this language, and the language that it turns out to be in. */
export function inLanguage(text: Translated, language: string): { text: string; lang: string } {
  if (typeof text === "string") return { text, lang: language };
  const own = text[language] ?? text[new Intl.Locale(language).language];
  return own ? { text: own, lang: language } : { text: text.en, lang: "en" };
}

export function inEnglish(text: Translated): string {
  return inLanguage(text, "en").text;
}
