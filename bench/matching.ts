import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { jobOf } from "../local/rehearsal/jobs.ts";
import { FIRST_OWNER } from "../local/stack.ts";
import { type BenchDesk, comeToRest, openBenchDesk } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { sampleStudy, wordsFrom } from "./support/sample-texts.ts";
import { inTurns } from "./support/timing.ts";

const [FEW, MANY] = [500, 5000];
const ROUNDS = 9;
const TASK = "paper-watch";
/** Every article and every paper has these words, so that the index has to rank them all. */
const FIELD = "knee osteoarthritis";

/** Live articles on eight sources each. Their titles differ, and all have the same text. */
async function addArticles({ sql }: BenchDesk, count: number): Promise<void> {
  const insert = (into: string, values: string, rows: unknown[], ...more: unknown[]) =>
    sql(`insert into ${into} select ?1, ${values} from json_each(?2)`, FIRST_OWNER, JSON.stringify(rows), ...more);
  const { content } = sampleStudy(0);
  for (let first = 0; first < count; first += FEW) {
    const studies = Array.from({ length: FEW }, (_, n) => {
      const words = wordsFrom(first + n);
      const sources = Array.from({ length: 8 }, (_, source) => [`s_${first + n}x${source}`, words(10)]);
      return { id: `a_${first + n}`, title: `${words(6)} ${FIELD}`, keyword: words(3), sources };
    });
    await insert(
      "sources (owner_id, id, title, kind, authors, characters, listed, compared, retrieved_at)",
      "value ->> 0, value ->> 1, 'paper', '[]', 1, 1, 1, 0",
      studies.flatMap(({ sources }) => sources),
    );
    await insert(
      "articles (owner_id, id, slug, title, keyword, cites, source_ids, state, revision, category, sketch, created_at, published_at)",
      "value ->> 0, value ->> 0, value ->> 1, value ->> 2, value -> 3, value -> 3, 'live', 1, 'news', '', 0, 0",
      studies.map(({ id, title, keyword, sources }) => [id, title, keyword, sources.map(([source]) => source)]),
    );
    await insert(
      "revisions (owner_id, article_id, number, author, note, links, created_at, content)",
      "value, 1, 'system', '', '[]', 0, ?3",
      studies.map(({ id }) => id),
      content,
    );
  }
}

/** Imports a paper, and gives the milliseconds of the run that finds its articles. */
async function matchOne(desk: BenchDesk, number: number): Promise<number> {
  const words = wordsFrom(MANY + number);
  const file = join(desk.dir, "paper.md");
  await writeFile(
    file,
    `# ${words(10)} ${FIELD}\n\n${Array.from({ length: 300 }, () => `The ${words(19)}.`).join("\n")}`,
  );
  await desk.token.call("import_file", { file: await desk.token.upload(file), kind: "paper" });
  await comeToRest(desk);
  const { run } = await desk.token.call<{ run: string }>("task_run", { task: TASK });
  await comeToRest(desk);
  const [took] = await desk.sql<{ ms: number }>("select ended_at - started_at as ms from runs where id = ?", run);
  return took?.ms ?? Number.NaN;
}

/** One paper against two sites. The first paper also has the index built, and is not timed. */
export async function measure(): Promise<Measurement[]> {
  await using small = await openBenchDesk();
  await using large = await openBenchDesk();
  await Promise.all([addArticles(small, FEW), addArticles(large, MANY)]);
  await Promise.all([matchOne(small, 0), matchOne(large, 0)]);
  const papers = { few: 0, many: 0 };
  const { few, many } = await inTurns(ROUNDS, {
    few: () => matchOne(small, ++papers.few),
    many: () => matchOne(large, ++papers.many),
  });
  const asks = large.stack.outside.model.calls.filter(({ request }) => jobOf(request)?.job === "compare").length;
  if (asks < ROUNDS + 1) throw new Error(`only ${asks} of ${ROUNDS + 1} papers were compared`);
  const what = "Matching one paper against 5,000 articles";
  return [
    { what, ours: many, unit: "ms", baseline: { what: "500 articles", value: few }, atMost: 2 },
    { what: `${what}: asks`, ours: asks / (ROUNDS + 1), unit: "asks", atMost: 5 },
  ];
}
