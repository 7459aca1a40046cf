import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tasksIn } from "../../core/runs/tasks.ts";
import { GERMAN_SUMMARIES, summaryFor } from "../../site/src/task-wording.ts";
import { areas } from "../../workers/areas.ts";
import { ROOT } from "../support/desk.ts";

test("each shipped task's summary has German wording in site/src/task-wording.ts, and no other has", () => {
  const playbooks = readdirSync(join(ROOT, "playbooks")).map((file) => ({
    path: `playbooks/${file}`,
    body: readFileSync(join(ROOT, "playbooks", file), "utf8"),
  }));
  const shipped = tasksIn(areas, playbooks).map(({ summary }) => summary);
  expect(Object.keys(GERMAN_SUMMARIES).sort()).toEqual(shipped.sort());
});

test("a shipped summary is German or marked as English, and an owner's own is left as it is", () => {
  const shipped = "Improves a draft's prose and nothing else.";
  expect(summaryFor(shipped, "de-CH")).toEqual({ text: expect.stringContaining("Entwurfs"), lang: "de-CH" });
  expect(summaryFor(shipped, "fr")).toEqual({ text: shipped, lang: "en" });
  expect(summaryFor("Kürzt jeden Entwurf.", "de")).toEqual({ text: "Kürzt jeden Entwurf.", lang: "de" });
});
