import { expect, test } from "vitest";
import { projectFiles } from "../../cli/project.ts";
import { tasksIn } from "../../core/runs/tasks.ts";
import { summaryFor } from "../../site/src/task-wording.ts";
import { areas } from "../../workers/areas.ts";
import { ROOT } from "../support/desk.ts";

test("a German site describes no shipped task in English", async () => {
  const inEnglish = tasksIn(areas, await projectFiles(ROOT)).filter(
    ({ summary }) => summaryFor(summary, "de").text === summaryFor(summary, "en").text,
  );
  expect(
    inEnglish.map(({ name }) => name),
    "add these to site/src/task-wording.ts",
  ).toEqual([]);
});

test("a shipped summary is German or marked as English, and an owner's own is left as it is", () => {
  const shipped = "Improves a draft's prose and nothing else.";
  expect(summaryFor(shipped, "de-CH")).toEqual({ text: expect.stringContaining("Entwurfs"), lang: "de-CH" });
  expect(summaryFor(shipped, "fr")).toEqual({ text: shipped, lang: "en" });
  expect(summaryFor("Kürzt jeden Entwurf.", "de")).toEqual({ text: "Kürzt jeden Entwurf.", lang: "de" });
});
