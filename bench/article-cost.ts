import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import { approve } from "../cli/client.ts";
import { chunksOf } from "../core/base/chunks.ts";
import { settingsSchema } from "../core/base/settings/settings.ts";
import { escaped } from "../core/editorial/escaped.ts";
import { fromMicro } from "../core/model/prices.ts";
import { jobOf } from "../local/rehearsal/jobs.ts";
import { rehearse } from "../local/rehearsal/rehearse.ts";
import type { Answerer } from "../local/stand-ins/anthropic/answerer.ts";
import { tokensIn } from "../local/stand-ins/anthropic/models.ts";
import { type BenchDesk, openBenchDesk } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { samplePaper } from "./support/sample-texts.ts";
import { until } from "./support/timing.ts";

const PAPERS = 8;
const FAULTY_PAPERS = 3;
/** The most that the extractor's playbook allows. */
const ITEMS = 30;
const WORDS_PER_SENTENCE = 20;
const SENTENCES_PER_PARAGRAPH = 3;
/** Assumed, for each call, by the playbook's effort. No model has been measured. */
const THINKING_TOKENS: Record<string, number> = { low: 300, medium: 1000, high: 3000 };
const ROLES = ["planner", "researcher", "writer", "polisher", "fact-checker", "illustrator"];
const EXTRACTION = ["extractor", "extraction-checker"];
/** Changes a claim, and is hidden from the rehearsal's checker. */
const MENDED = "Put plainly, ";

const { money, prices, images } = settingsSchema.parse({});

/** A real extractor fills its list, where the rehearsal finds little in invented words. */
function fullExtraction(request: MessageCreateParams, rehearsed: object): object {
  const sentences = JSON.stringify(request.messages).match(/The [a-z ]+ results\./g) ?? [];
  const about = { topic: "figure", group: "the treated group", timePoint: "week 12", spread: "SD", page: 1 };
  return { ...rehearsed, items: sentences.slice(-ITEMS).map((quote) => ({ ...about, statement: quote, quote })) };
}

/** A real writer mends a claim where the rehearsal cuts it, and a mended claim is checked again. */
function mendedDraft({ draft, findings }: { draft: { body: string }; findings: { claim: string }[] }): object {
  return {
    ...draft,
    body: findings.reduce((body, { claim }) => body.replace(escaped(claim), `${MENDED}$&`), draft.body),
  };
}

interface Commission {
  words: number;
  sources: { id: string; notes: { quote: string }[] }[];
}

/** A real writer fills the length in its own words, where the rehearsal copies an extract. Reversed, a sentence is no copy. */
function fullBody({ words, sources }: Commission): string {
  const retold = sources.flatMap(({ id, notes }) =>
    notes.map(({ quote }) => `The ${quote.split(" ").slice(1, -1).toReversed().join(" ")} results. [@${id}]`),
  );
  const paragraphs = chunksOf(retold.slice(0, words / WORDS_PER_SENTENCE), SENTENCES_PER_PARAGRAPH);
  return paragraphs.map((sentences) => sentences.join(" ")).join("\n\n");
}

/** The rehearsal with thinking added, and a checker that fails one claim in each of three papers, which takes a correction round. */
function modelledClaude(): Answerer {
  let faultsToPlant = FAULTY_PAPERS;
  return async (request) => {
    const reply = await rehearse(JSON.parse(JSON.stringify(request).replaceAll(MENDED, "")));
    const [block] = reply.content;
    const work = jobOf<Parameters<typeof mendedDraft>[0] & Commission>(request);
    if (block?.type === "text") {
      if (work?.job === "check-source" && faultsToPlant-- > 0)
        block.text = block.text.replace('"verdict":"supported"', '"verdict":"partly"');
      if (work?.job === "write") block.text = JSON.stringify({ ...JSON.parse(block.text), body: fullBody(work) });
      if (work?.job === "correct") block.text = JSON.stringify(mendedDraft(work));
      if (block.text.includes('"keywords":'))
        block.text = JSON.stringify(fullExtraction(request, JSON.parse(block.text)));
    }
    const thinking = THINKING_TOKENS[request.output_config?.effort ?? "medium"] ?? 0;
    return { ...reply, outputTokens: tokensIn(JSON.stringify(reply.content)) + thinking };
  };
}

async function extractPapers({ dir, token, sql }: BenchDesk): Promise<void> {
  const file = join(dir, "paper.txt");
  for (let number = 0; number < PAPERS; number++) {
    await writeFile(file, samplePaper(number));
    await token.call("import_file", { file: await token.upload(file), kind: "paper" });
  }
  await token.call("extraction_start");
  await until(async () => (await sql("select 1 from sources where extraction = 'verified'")).length === PAPERS);
}

/** Approves each gate until the article is cleared. */
async function writeArticle({ token, person, sql }: BenchDesk): Promise<void> {
  await token.call("task_run", { task: "planner" });
  await until(async () => {
    const open = await sql<{ id: string; kind: string; title: string }>("select * from approvals where state = 'open'");
    for (const { id, kind, title } of open) {
      if (kind === "escalation" || kind === "failed-claims") throw new Error(`it did not go through: ${title}`);
      await approve(person, id);
    }
    return (await sql("select 1 from assignments where stage = 'cleared'")).length > 0;
  });
}

/** What these tasks cost, and what their tokens would on the writer's model without a cache. In US dollars. */
async function costOf({ sql }: BenchDesk, tasks: string[]): Promise<{ paid: number; plain: number }> {
  const [writer] = await sql<{ model: string }>("select model from charges where task = 'writer' limit 1");
  const price = prices[writer?.model ?? ""];
  const [spent] = await sql<{ cost: number; input: number; output: number }>(
    `select sum(cost) as cost, sum(input_tokens) as input, sum(output_tokens) as output
     from runs where task in (select value from json_each(?))`,
    JSON.stringify(tasks),
  );
  if (!price || !spent) throw new Error("the writer was not paid for");
  const image = tasks.includes("illustrator") ? images.standard.dollars : 0;
  const plain = (spent.input * price.input + spent.output * price.output) / 1e6 + image;
  return { paid: fromMicro(spent.cost) / money.perDollar, plain };
}

/** A 1,200-word article on eight papers of 6,000 words, with one correction round: the real requests, at list prices. */
export async function measure(): Promise<Measurement[]> {
  await using desk = await openBenchDesk({ answer: modelledClaude() });
  for (const name of ["publisher", "content-engine"]) await desk.token.call("switch_off", { name });
  await extractPapers(desk);
  await writeArticle(desk);

  const { paid, plain } = await costOf(desk, ROLES);
  const line = (what: string, ours: number) => ({ what, ours, unit: "USD" });
  const article = line("A checked article on 8 papers, modelled", paid);
  return [
    { ...article, baseline: { what: "uncached, on the writer's model", value: plain }, atMost: 0.5 },
    { ...article, atMost: 1 },
    ...(await Promise.all(ROLES.map(async (role) => line(`Of that, the ${role}`, (await costOf(desk, [role])).paid)))),
    line("Not in that: extracting the 8 papers, once", (await costOf(desk, EXTRACTION)).paid),
  ];
}
