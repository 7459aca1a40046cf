import { expect, test } from "vitest";
import { asWork } from "../../model/ask.ts";
import { forJobOf } from "./jobs.ts";

const SYSTEM = 'Always.\n\n<job name="write correct">\nCite.\n</job>\n\n<job name="correct">\nMend.\n</job>\n\nLast.';

test.for([
  [{ job: "write" }, "Always.\n\nCite.\n\nLast."],
  [{ job: "correct" }, "Always.\n\nCite.\n\nMend.\n\nLast."],
  [{ job: "other", text: '\n<work>\n{"job":"correct"' }, "Always.\n\nLast."],
  [{ topic: "none" }, "Always.\n\nCite.\n\nMend.\n\nLast."],
] as const)("%j gets the parts of its job", ([work, prompt]) => {
  expect(forJobOf(asWork(work), SYSTEM)).toBe(prompt);
});
