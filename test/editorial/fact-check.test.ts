import { expect, test } from "vitest";
import { jobOf } from "../../local/rehearsal/jobs.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { upload } from "../corpus/papers.ts";
import { startDesk } from "../support/desk.ts";
import { LINEN, RAILS, studiesDesk } from "./support.ts";

test("a copy of the source is refused from a writer and from an editor", async () => {
  const { desk, source, waiting, jobs, approve, scripts } = await studiesDesk();
  const things = ["towels", "sheets", "shirts", "socks", "aprons", "gloves"];
  const sentences = things.map((thing) => `In the sample laundry the ${thing} were dry before those on hooks`);
  const paper = await source({ text: `${sentences.join(". ")}.` });
  const citing = (some: string[]) => some.map((sentence) => `${sentence} [@${paper}].`).join(" ");
  const [copy, extract] = [citing(sentences), citing(sentences.slice(0, 1))];
  scripts.write = (draft, work) => ({ ...draft, body: work.refusedBecause ? extract : copy });
  await desk.person("topic_add", { title: "Towels", papers: [paper] });
  await desk.drain();
  expect(jobs("write").map(({ refusedBecause }) => refusedBecause)).toEqual([
    undefined,
    expect.stringContaining("COPIED"),
  ]);
  const { view } = await waiting("article");
  await expect(approve("article", { edit: view.editable.replace(extract, copy) })).rejects.toThrow("COPIED");
  expect(desk.logged).toEqual([]);
});

test("a source that the model declines is named at the gate, with no correction and no incident", async () => {
  const { desk, source, waiting } = await studiesDesk();
  desk.outside.model.answerWith(async (request) =>
    jobOf(request)?.job === "check-source" && JSON.stringify(request.messages).includes("before they tore")
      ? { content: [], stopReason: "refusal", category: "bio" }
      : rehearse(request),
  );
  const papers = [await source(RAILS), await source(LINEN)];
  await desk.person("topic_add", { title: "Cloths", papers });
  await desk.drain();

  expect((await waiting("failed-claims")).view.blocks[0].claims).toMatchObject([
    { claim: LINEN.text, verdict: expect.stringMatching(/“Linen cloths.*bio/) },
  ]);
  expect(await desk.sql("select task from runs where state = 'failed' or summary like 'Corrected%'")).toEqual([]);
});

test("an omission goes to the writer with its quote, and stays in view at the gate", async () => {
  const { desk, source, commission, waiting, jobs, scripts } = await studiesDesk({ articles: { correctionRounds: 1 } });
  const omission = { point: "Rails scorched towels.", quote: "the rails scorched the sample towels" };
  scripts["check-source"] = (answer) => ({ ...answer, omissions: [omission] });
  const paper = await source(RAILS);
  await commission("Towels", [paper], `${RAILS.sentence} [@${paper}].`);

  expect(jobs("correct").map((work) => JSON.stringify(work))).toEqual([expect.stringContaining(omission.point)]);
  expect(JSON.stringify((await waiting("article")).view)).toContain(omission.point);
  expect(jobs("check-source")).toHaveLength(1);
  const { request } = desk.outside.model.calls.find((call) => jobOf(call.request)?.job === "check-source");
  expect([request.output_config.effort, JSON.stringify(request.system)]).toEqual([
    "high",
    expect.stringContaining("Think each claim through"),
  ]);
});

test("a check that is larger than a row of the database is stored whole", async () => {
  const { desk, source, commission, waiting, scripts } = await studiesDesk();
  const quotes = ["towels", "sheets", "shirts", "socks"].map((thing) => `the sample ${thing} were dry by noon`);
  const filler = "and so on ".repeat(58);
  const paper = await source({
    text: `${RAILS.text} ${quotes.map((quote) => `Then ${filler}${quote} ${filler}too.`).join(" ")}`,
  });
  scripts["check-source"] = (_, { claims }) => ({
    language: "en",
    claims: claims.map(({ n }) => ({ n, quotes, reason: "", verdict: "supported" })),
  });
  const word = (n: number) => `${n}`.replace(/\d/g, (digit) => "abcdefghij".charAt(Number(digit)));
  const sentences = Array.from({ length: 110 }, (_, n) => `Cloth z${word(n)} dried [@${paper}].`);
  await commission("Towels", [paper], sentences.join("\n\n"));

  expect((await desk.sql("select id from checks")).length).toBeGreaterThan(1);
  const shown = (await waiting("article")).view.blocks.flatMap(({ claims = [] }) => claims);
  expect(shown.filter(({ claim }) => claim.startsWith("Cloth"))).toHaveLength(sentences.length);
});

test("an evaluation through the relay is not put down to the rehearsal's rules", async () => {
  const desk = await startDesk({ publisher: false, relayed: true });
  const trial = {
    sources: [{ title: "Linen", language: "en", text: LINEN.text }],
    claims: [{ text: LINEN.text, context: "", language: "en", source: 0 }],
  };
  const { id } = await desk.call("evaluation_start", { file: await upload(desk, "trial.json", JSON.stringify(trial)) });
  await desk.drain();
  expect(await desk.call("evaluation_show", { id })).toMatchObject({ rehearsal: true, relayed: true, faults: [[]] });
});
