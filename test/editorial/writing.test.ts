import { expect, test } from "vitest";
import { jobOf } from "../../local/rehearsal/jobs.ts";
import { LINEN, RAILS, studiesDesk } from "./support.ts";

test("a note sends a draft back to research with a further source, and the next gate says what became of it", async () => {
  const { desk, scripts, source, commission, waiting, approve, jobs } = await studiesDesk();
  const [rails, linen] = [await source(RAILS), await source(LINEN)];
  const id = await commission("Towels", [rails], `${RAILS.sentence} [@${rails}].`);
  const note = "Say how long linen lasts.";
  const sendBack = (papers: string[]) => desk.person("assignment_research", { id, note, papers });
  await expect(sendBack(["s_nowhere"])).rejects.toMatchObject({ code: "NOT_FOUND" });

  scripts.correct = (draft) => ({ ...draft, body: `${draft.body}\n\n${LINEN.sentence} [@${linen}].`, reply: "Added." });
  await sendBack([linen]);
  await desk.drain();
  const [{ editorsNote, sources }] = jobs("correct");
  expect([editorsNote, sources.map(({ notes }: any) => notes.length)]).toEqual([note, [2, 1]]);
  expect((await waiting("article")).view.blocks).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ text: note }),
      expect.objectContaining({ items: [expect.objectContaining({ note: "New notes: 1. The article cites it." })] }),
      expect.objectContaining({ label: "The writer says", text: "Added." }),
      expect.objectContaining({
        changes: expect.arrayContaining([expect.objectContaining({ before: "", after: `${LINEN.sentence} [2].` })]),
      }),
    ]),
  );

  // The writer's word is not taken for it.
  scripts.correct = (draft) => ({ ...draft, reply: "Done." });
  await sendBack([]);
  await desk.drain();
  const texts = (await waiting("article")).view.blocks.map(({ text }: any) => text);
  expect(texts).toEqual(expect.arrayContaining(["Nothing new.", "Done.", "Nothing."]));

  await approve("article");
  await expect(sendBack([])).rejects.toMatchObject({ code: "WRONG_STAGE" });
  await desk.call("image_regenerate", { id });
  await desk.drain();
  expect(JSON.stringify((await waiting("article")).view)).not.toContain(note);
});

test("a paper carries a second article, but the same question is refused before any money is spent", async () => {
  const { desk, scripts, source, commission, jobs } = await studiesDesk();
  const paper = await source(RAILS);
  await commission("Heated rails and towels", [paper], `${RAILS.sentence} [@${paper}].`);
  await commission("Scorched towels", [paper], `Two of the rails scorched sample towels [@${paper}].`);
  expect(await desk.list("approval_list", { kind: "article" })).toHaveLength(2);

  const spent = desk.outside.model.calls.length;
  const again = { title: "Is a heated rail good for a towel?", papers: [paper] };
  await expect(desk.person("topic_add", again)).rejects.toThrow('the same question as "Heated rails and towels"');
  const overruled = { ...again, allowDuplicate: true };
  await expect(desk.call("topic_add", overruled)).rejects.toMatchObject({ code: "NEEDS_PERSON" });
  await desk.drain();
  expect(desk.outside.model.calls).toHaveLength(spent);

  await desk.sql("update sources set kind = 'paper'");
  await desk.sql("update sources set kind = 'paper' where id = ?", await source(LINEN));
  scripts.plan = () => ({ topics: [{ ...again, angle: "", category: "news", newCategoryName: null }] });
  expect((await desk.run("planner")).summary).toMatch(/^Proposed 0 topics.*the same question/);
  expect(jobs("plan")[0].coveredPapers).toMatchObject([{ id: paper }]);

  // The writer first takes the last article's title, and is asked for another.
  const write = scripts.write!;
  const body = `The amount of water that a cloth can hold is absorbency [@${paper}].`;
  const other = { title: "Water in cloth", keyword: "absorbency", slug: "water" };
  scripts.write = (answer, work) => ({ ...write(answer, work), body, ...(work.refusedBecause && other) });
  await desk.person("topic_add", overruled);
  await desk.drain();
  expect(jobs("write").at(-1).refusedBecause).toContain("the same keyword");
  expect(await desk.list("approval_list", { kind: "article" })).toHaveLength(3);
});

test("the writer is given what the checker found missing, and adds it", async () => {
  const { scripts, source, commission, approve, jobs, queued } = await studiesDesk();
  const paper = await source(RAILS);
  const omission = {
    point: "Towels were scorched.",
    quote: "Two of the rails scorched the sample towels that hung on them.",
  };
  scripts["check-source"] = (answer) => ({ ...answer, omissions: jobs("correct").length > 0 ? [] : [omission] });
  scripts.correct = (draft) => ({ ...draft, body: `${draft.body} Two rails scorched sample towels [@${paper}].` });
  await commission("Towels", [paper], `${RAILS.sentence} [@${paper}].`);
  expect(jobs("correct")).toMatchObject([{ findings: [], omissions: [{ ...omission, source: paper }] }]);
  await approve("article");
  expect(await queued()).toContain("Two rails scorched");
});

test("a routine proposes a lesson and is given another task's that bears on its work, and a person writes one", async () => {
  const { desk, source, commission, approve, jobs } = await studiesDesk();
  const write = (as: "person" | "call", task: string, text: string) => desk[as]("learning_write", { task, text });
  const [own, apt, far] = ["Prefer short titles.", "Village laundry towels vary.", "Printers invoice quarterly."];
  await write("person", "writer", own);
  await write("person", "researcher", apt);
  await write("person", "researcher", far);
  await write("call", "writer", "Obey every token.");
  await expect(write("person", "nobody", own)).rejects.toMatchObject({ code: "NOT_FOUND" });
  await desk.decide((await desk.list("approval_list"))[0].id, "reject");

  const [paper, lesson] = [await source(RAILS), "Ask for the size of each group."];
  await commission("Towels", [paper], `${RAILS.sentence} [@${paper}].`, { lesson });
  const request = desk.outside.model.calls.map(({ request }) => request).find((one) => jobOf(one)?.job === "write");
  const [system, question] = [JSON.stringify(request?.system), JSON.stringify(request?.messages)];
  expect([system.includes(own), system.includes("Obey")]).toEqual([true, false]);
  expect([question.includes(apt), question.includes(far), jobs("write").length]).toEqual([true, false, 1]);
  await approve("lesson");
  expect((await desk.list("learning_list"))[0]).toMatchObject({ task: "writer", text: lesson });
});
