import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { FIRST_OWNER } from "../local/stack.ts";
import { deskWithHistory } from "./history/survey.ts";
import type { BenchDesk } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { timed } from "./support/timing.ts";

const PATIENCE_MS = 3000;

/** Sets up an input near its limit, and gives the request to time. */
type Case = (desk: BenchDesk) => Promise<() => Promise<unknown>>;

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");
const sentence = (n: number) => `Line ${n} of the sample says that night buses ran on ${n % 7} routes.`;

async function visit({ stack }: BenchDesk, page: string): Promise<void> {
  const response = await fetch(`${stack.url}/cockpit/${FIRST_OWNER}/${page}`);
  await response.arrayBuffer();
  if (!response.ok) throw new Error(`${page} answered ${response.status}`);
}

async function newestId({ sql }: BenchDesk, rows: string): Promise<string> {
  return (await sql<{ id: string }>(`select id from ${rows} order by seq desc limit 1`))[0]?.id ?? "";
}

async function lengthened(desk: BenchDesk, addition: string): Promise<() => Promise<unknown>> {
  const id = await newestId(desk, "articles");
  const { revision, view } = await desk.person.call<{ revision: number; view: { editable: string } }>("article_show", {
    id,
  });
  const text = `${view.editable.split("\n\nLine 0")[0]}\n\n${addition}`;
  return () => desk.person.call("article_edit", { id, revision, text });
}

const CASES: Record<string, Case> = {
  async "Showing a document whose 12,000 lines have changed places"(desk) {
    const path = "rules/90-sample.md";
    for (const base of [0, 1])
      await desk.person.call("document_save", {
        changes: [{ path, base, body: lines(12_000, (n) => `${base ? 12_000 - n : n}`) }],
      });
    return () => visit(desk, `documents/show?path=${path}`);
  },
  async "Saving 200 rules of 20 kB"({ person }) {
    const changes = Array.from({ length: 200 }, (_, n) => ({
      path: `rules/91-sample-${n}.md`,
      base: 0,
      body: lines(300, sentence),
    }));
    return () => person.call("document_save", { changes });
  },
  "Editing an article of 900 paragraphs": (desk) =>
    lengthened(
      desk,
      lines(900, (n) => `${sentence(n)}\n`),
    ),
  "Showing that article": async (desk) => async () => visit(desk, `articles/${await newestId(desk, "articles")}`),
  "Editing an article of one paragraph of 90 kB": (desk) => lengthened(desk, lines(1400, sentence)),
  async "Adding a text of 1.8 MB"({ dir, person }) {
    await writeFile(join(dir, "sample.txt"), lines(28_000, sentence));
    const file = await person.upload(join(dir, "sample.txt"));
    return () => person.call("source_add", { file });
  },
  "Showing that text": async (desk) => async () => visit(desk, `library/${await newestId(desk, "sources")}/text`),
  "Searching for 20,000 words":
    async ({ person }) =>
    () =>
      person.call("source_search", { query: lines(2000, sentence) }),
  async "Showing a run of 50 steps of 1 MB"(desk) {
    const [id, key] = [await newestId(desk, "runs where task = 'content-engine'"), "transcripts/sample/step.json"];
    const answer = { items: Array.from({ length: 12_000 }, (_, n) => ({ n, text: sentence(n) })) };
    const bucket = await desk.stack.runtime.miniflare.getR2Bucket("FILES");
    await bucket.put(`owners/${FIRST_OWNER}/${key}`, JSON.stringify({ input: {}, content: JSON.stringify(answer) }));
    const step =
      "insert into steps (owner_id, run_id, kind, name, result, at, ms, key) values (?, ?, 'tool', 'sample', 'OK', 0, 1, ?)";
    for (let n = 0; n < 200; n++) await desk.sql(step, FIRST_OWNER, id, key);
    return () => visit(desk, `runs/${id}`);
  },
  async "Reading 200 of those steps through the API"(desk) {
    const id = await newestId(desk, "runs where task = 'content-engine'");
    return () => desk.person.call("run_show", { id, transcript: true, limit: 200 });
  },
  "Adding a known page of 100 kB":
    async ({ person }) =>
    () =>
      person.call("page_add", { url: "https://example.org/sample", title: "A sample", text: lines(1500, sentence) }),
};

/** Operations and pages on inputs near their limits. A Worker that needs more than Cloudflare's 128 MB of heap dies here too. */
export async function measure(): Promise<Measurement[]> {
  process.env.MINIFLARE_WORKERD_V8_FLAGS = "--max-heap-size=128";
  await using desk = await deskWithHistory(1).finally(() => delete process.env.MINIFLARE_WORKERD_V8_FLAGS);
  const measurements: Measurement[] = [];
  for (const [what, setUp] of Object.entries(CASES))
    measurements.push({ what, ours: await timed(await setUp(desk)), unit: "ms", atMost: PATIENCE_MS });
  return measurements;
}
