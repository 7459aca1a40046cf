import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import { approve } from "../cli/client.ts";
import { chunksOf } from "../core/base/chunks.ts";
import { settingsSchema } from "../core/base/settings/settings.ts";
import { MINUTE } from "../core/base/time.ts";
import { escaped } from "../core/editorial/escaped.ts";
import { fromMicro } from "../core/model/prices.ts";
import { jobOf } from "../local/rehearsal/jobs.ts";
import { rehearse } from "../local/rehearsal/rehearse.ts";
import type { Answerer } from "../local/stand-ins/anthropic/answerer.ts";
import { tokenizer, tokensIn } from "../local/stand-ins/anthropic/models.ts";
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
const CHARACTERS_PER_TOKEN = 2.5;
/** Not the site's, so every quote is translated, and its translation checked. */
const PAPERS_LANGUAGE = "de";
const TERMS = 3;
const ASSESSMENT =
  "> [!assessment low]\n> The treatment may help. That rests on small trials, which differ in what they measured.";
/** A Monday, ten minutes before the planner's slot. */
const BEFORE_PLANNING = new Date("2027-02-01T04:50:00Z");
const CACHE_MS = 5 * MINUTE;
const ROLES = ["planner", "researcher", "writer", "polisher", "fact-checker", "illustrator"];
const EXTRACTION = ["extractor", "extraction-checker"];
/** Changes a claim, and is hidden from the rehearsal's checker. */
const MENDED = "Put plainly, ";

const { money } = settingsSchema.parse({});

const sentencesIn = ({ messages }: MessageCreateParams) =>
  JSON.stringify(messages).match(/The [a-z ]+ results\./g) ?? [];

/** A real extractor fills its list, where the rehearsal finds little in invented words. */
function fullExtraction(request: MessageCreateParams, rehearsed: object): object {
  const about = { topic: "figure", group: "the treated group", timePoint: "week 12", spread: "SD", page: 1 };
  return {
    ...rehearsed,
    items: sentencesIn(request)
      .slice(-ITEMS)
      .map((quote) => ({ ...about, statement: quote, quote })),
  };
}

interface Correction {
  findings: { claim: string }[];
  omissions?: { source: string; quote: string }[];
}

/** Reversed, a sentence is no copy. */
const reversed = (quote: string) => `The ${quote.split(" ").slice(1, -1).toReversed().join(" ")} results.`;
const retold = (source: string, quote: string) => `${reversed(quote)} [@${source}]`;

/** A real writer mends a claim where the rehearsal cuts it, and a mended claim is checked again. */
function mended({ findings, omissions = [] }: Correction): object {
  const mends = findings.map(({ claim }) => ({ find: escaped(claim), replace: MENDED + escaped(claim) }));
  const added = omissions.map(({ source, quote }) => retold(source, quote)).join(" ");
  return { replacements: [...mends, { find: "> [!assessment", replace: `${added}\n\n> [!assessment` }] };
}

interface Commission {
  words: number;
  glossary: { id: string; definition: string }[];
  sources: { id: string; notes: { quote: string }[] }[];
}

/** A real writer fills the length in its own words, explains terms and assesses, where the rehearsal copies an extract. */
function fullBody({ words, glossary, sources }: Commission): string {
  const cited = sources.flatMap(({ id, notes }) => notes.map(({ quote }) => retold(id, quote)));
  const explained = glossary.slice(0, TERMS).map(({ id, definition }) => `${definition.split(/(?<=\.) /)[0]} [@${id}]`);
  const paragraphs = chunksOf([...cited.slice(0, words / WORDS_PER_SENTENCE), ...explained], SENTENCES_PER_PARAGRAPH);
  return [...paragraphs.map((sentences) => sentences.join(" ")), ASSESSMENT].join("\n\n");
}

/** One paper's finding is missing from the draft. */
function withOmission(request: MessageCreateParams, rehearsed: object): object {
  const quote = sentencesIn(request)[100] ?? "";
  return { ...rehearsed, omissions: [{ quote, point: reversed(quote) }] };
}

/**
 * The rehearsal with thinking added, and a checker that fails one claim in each of three papers and misses a finding of the
 * last of them, which takes a correction round. `pause` lets the cache run out before that.
 */
function modelledClaude(pause: () => Promise<void>): Answerer {
  let faultsToPlant = FAULTY_PAPERS;
  return async (request) => {
    const reply = await rehearse(JSON.parse(JSON.stringify(request).replaceAll(MENDED, "")));
    const [block] = reply.content;
    const work = jobOf<Correction & Commission & { claims: { claim: string }[] }>(request);
    if (work?.job === "correct") await pause();
    if (block?.type === "text") {
      const change = (by: (rehearsed: object) => object) =>
        Object.assign(block, { text: JSON.stringify(by(JSON.parse(block.text))) });
      if (work?.job === "check-source" && faultsToPlant-- > 0) {
        const instead = JSON.stringify(`${MENDED}${work.claims[0]?.claim}`);
        block.text = block.text.replace('"verdict":"supported"', `"verdict":"partly","instead":${instead}`);
        if (faultsToPlant === 0) change((rehearsed) => withOmission(request, rehearsed));
      }
      if (work?.job === "write") change((rehearsed) => ({ ...rehearsed, body: fullBody(work) }));
      if (work?.job === "correct") change(() => mended(work));
      if (block.text.includes('"keywords":'))
        change((rehearsed) => ({ ...fullExtraction(request, rehearsed), language: PAPERS_LANGUAGE }));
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

/** Approves the glossary, and then each gate until the article is cleared. */
async function writeArticle({ person, sql }: BenchDesk, isHurried: boolean, plan: () => Promise<void>): Promise<void> {
  await person.call("person_name", { name: "Sample Editor" });
  await person.call("glossary_offer");
  for (const { id } of await sql<{ id: string }>("select id from approvals where state = 'open'"))
    await approve(person, id);
  await plan();
  await until(async () => {
    const open = await sql<Record<"id" | "kind" | "title" | "subject", string>>(
      "select * from approvals where state = 'open'",
    );
    for (const { id, kind, title, subject } of open) {
      if (kind === "escalation" || kind === "failed-claims") throw new Error(`it did not go through: ${title}`);
      if (kind === "topic" && isHurried) await person.call("assignment_hurry", { id: subject });
      await approve(person, id);
    }
    return (await sql("select 1 from assignments where stage = 'cleared'")).length > 0;
  });
}

/** What each task has cost, in US dollars. */
async function costsOf({ isHurried }: { isHurried: boolean }): Promise<(...tasks: string[]) => number> {
  const pass = (ms: number) => desk.stack.control({ clockOffsetMs: desk.stack.now().getTime() + ms - Date.now() });
  const answer = modelledClaude(() => pass(CACHE_MS + MINUTE));
  await using desk: BenchDesk = await openBenchDesk({ answer, at: BEFORE_PLANNING });
  for (const name of ["publisher", "content-engine"]) await desk.token.call("switch_off", { name });
  await desk.stack.tick();
  await extractPapers(desk);
  await writeArticle(desk, isHurried, () => pass(10 * MINUTE).then(() => desk.stack.tick()));
  const spent = await desk.sql<{ task: string; cost: number }>("select task, cost from runs");
  return (...tasks) => {
    const micro = spent.reduce((sum, { task, cost }) => sum + (tasks.includes(task) ? cost : 0), 0);
    return fromMicro(micro) / money.perDollar;
  };
}

/** A 1,200-word article on eight papers of 6,000 words, with one correction round: the real requests, at list prices. */
export async function measure(): Promise<Measurement[]> {
  using restored = new DisposableStack();
  restored.adopt({ ...tokenizer }, (before) => Object.assign(tokenizer, before));
  tokenizer.bytesPerToken = CHARACTERS_PER_TOKEN;
  const [planned, hurried] = [await costsOf({ isHurried: false }), await costsOf({ isHurried: true })];
  const line = (what: string, ours: number, atMost?: number) => ({ what, ours, unit: "USD", atMost });
  return [
    line("A planned article on 8 papers, modelled", planned(...ROLES), 0.5),
    ...ROLES.map((role) => line(`Of that, the ${role}`, planned(role))),
    line("The same article, hurried", hurried(...ROLES), 0.9),
    ...ROLES.map((role) => line(`Of that, the ${role}`, hurried(role))),
    line("Not in these: extracting the 8 papers, once", planned(...EXTRACTION), 0.85),
  ];
}
