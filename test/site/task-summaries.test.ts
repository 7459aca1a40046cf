import { expect, test } from "vitest";
import { projectFiles } from "../../cli/project.ts";
import { inLanguage } from "../../core/base/translated.ts";
import { tasksIn } from "../../core/runs/tasks.ts";
import { areas } from "../../workers/areas.ts";
import { ROOT } from "../support/desk.ts";

test("a German site describes no shipped task in English", async () => {
  const inEnglish = tasksIn(areas, await projectFiles(ROOT)).filter(
    ({ summary }) => inLanguage(summary, "de").text === inLanguage(summary, "en").text,
  );
  expect(
    inEnglish.map(({ name }) => name),
    "give these a summary with en and de",
  ).toEqual([]);
});

test("a summary is in the site's language or marked as English, and an owner's own is left as it is", () => {
  const shipped = { en: "Shortens a draft.", de: "Kürzt einen Entwurf." };
  expect(inLanguage(shipped, "de-CH")).toEqual({ text: shipped.de, lang: "de-CH" });
  expect(inLanguage(shipped, "fr")).toEqual({ text: shipped.en, lang: "en" });
  expect(inLanguage("Kürzt jeden Entwurf.", "de")).toEqual({ text: "Kürzt jeden Entwurf.", lang: "de" });
});
