import { expect, test } from "vitest";
import { textOf } from "../../local/rehearsal/conversation.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { startDesk } from "../support/desk.ts";
import { found, importing, paper } from "./papers.ts";

const RESULT = "Washed towels held 4.1 ± 0.3 units after 2 weeks.";
const METHODS = "All values are means with their standard error.";
const towels = (n = 0) => paper(`Towels in sample homes ${n}`, null, [METHODS, RESULT]);
const saying = (answer: object) => ({ content: [{ type: "text" as const, text: JSON.stringify(answer) }] });

test("code checks quotes and pages, and the second pass is recorded beside the first", async () => {
  const item = { topic: "figure", group: "washed", timePoint: "2 weeks", spread: "SD" };
  const first = {
    language: "en",
    summary: "Gewaschene Wäsche trägt wenig Keime.",
    keywords: ["Handtücher"],
    items: [
      { ...item, statement: "Washed towels held 4.1 units.", quote: RESULT, page: 1 },
      { ...item, statement: "Towels cure colds.", quote: "Towels cured every cold.", page: 2 },
    ],
  };
  const second = {
    objections: [{ item: 1, fault: "wrong-spread", correction: "It is a standard error.", quote: METHODS, page: 2 }],
  };
  const requests: any[] = [];
  const desk = await startDesk({
    publisher: false,
    settings: { language: "de-CH" },
    answer: (request) => saying(requests.push(request) === 1 ? first : second),
  });
  const { sourceId: id } = await importing(desk, "towels.pdf", towels());
  const { through } = await desk.call("extraction_estimate");
  const late = await importing(desk, "late.pdf", towels(1));
  expect(await found(desk, "Handtuch")).toEqual([]);
  await desk.call("extraction_start", { through });
  await desk.drain();

  expect(requests.map(({ model }) => model)).toEqual(["claude-sonnet-5-6", "claude-opus-5-6"]);
  expect(textOf(requests[0].system)).toContain("`de-CH`");
  expect(textOf(requests[1].messages[0].content)).toContain(`[page 2]\n${METHODS}`);
  expect(await desk.call("source_show", { id })).toMatchObject({
    extraction: "verified",
    language: "en",
    extracted: [{ spread: "SD", page: 3, found: true }, { found: false }],
    objections: [{ item: 1, found: true }],
  });
  expect((await desk.call("source_read", { id })).extraction).toBe(
    `1. [figure; group: washed; time: 2 weeks; spread: SD] Washed towels held 4.1 units. (p. 3: "${RESULT}")\n` +
      `   OBJECTION (wrong-spread): It is a standard error. (p. 2: "${METHODS}")`,
  );
  expect(await found(desk, "Handtuch Keim")).toEqual([id]);
  expect(await desk.call("source_show", { id: late.sourceId })).toMatchObject({ extraction: null });

  await desk.sql("update sources set extraction = 'queued' where id = ?", id);
  await desk.run("extractor");
  expect(await desk.call("source_show", { id })).toMatchObject({ extraction: "verified" });
  expect(requests, "a stored answer is not paid for again").toHaveLength(2);
});

test("extraction pauses at its own cap and goes on by itself the next day", async () => {
  const desk = await startDesk({
    publisher: false,
    settings: { money: { tasks: { extractor: 0.25 } } },
    answer: async (request) => ({ ...(await rehearse(request)), outputTokens: 15_000 }),
  });
  for (const n of [1, 2, 3]) await importing(desk, "towels.pdf", towels(n));
  const states = async () => (await desk.list("source_list")).map(({ extraction }) => extraction);
  await desk.call("extraction_start");
  await desk.drain();
  expect(await states()).toEqual(["queued", "verified", "verified"]);
  expect(await desk.list("run_list", { state: "queued" })).toMatchObject([{ task: "extractor", code: "TASK_CAP" }]);

  await desk.advance({ hours: 2 });
  expect(await states()).toContain("queued");
  await desk.advance({ hours: 15 });
  expect(await states()).toEqual(["verified", "verified", "verified"]);
});

test("a paper that the model cannot do is reported, holds up no other, and waits for another model", async () => {
  const desk = await startDesk({
    publisher: false,
    answer: (request) =>
      textOf(request.messages[0].content).includes("homes 1")
        ? { ...saying({}), stopReason: "refusal", category: "bio" }
        : rehearse(request),
  });
  const { sourceId: id } = await importing(desk, "first.pdf", towels(1));
  await importing(desk, "second.pdf", towels(2));
  await desk.call("extraction_start");
  await desk.drain();
  expect(await desk.list("source_list")).toMatchObject([{ extraction: "verified" }, { id, extraction: "failed" }]);
  expect(await desk.list("approval_list")).toMatchObject([{ title: "A paper could not be extracted" }]);

  expect((await desk.call("source_show", { id })).extractionNote).toContain("declined to answer (category: bio)");
  expect(await desk.call("extraction_start")).toMatchObject({
    papers: 0,
    message: expect.stringContaining("declined: 1 paper"),
  });

  const { model } = desk.outside;
  model.answerWith(rehearse);
  model.faults.add({ fault: "endless-thought" });
  model.faults.add({ fault: "no-retention", on: "claude-opus" });
  await desk.edit("playbooks/extractor.md", (body) => body.replace("claude-sonnet-5-6", "claude-sonnet-5-5"));
  expect(await desk.call("extraction_start")).toMatchObject({ papers: 1 });
  await desk.drain();
  expect(await desk.call("source_show", { id }), "neither fault is the paper's").toMatchObject({ extraction: "read" });

  await desk.advance({ minutes: 61 });
  expect(await desk.call("source_show", { id })).toMatchObject({ extraction: "verified", extractionNote: null });
});
