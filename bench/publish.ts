import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { articlePath } from "../core/editorial/format/article-path.ts";
import { FIRST_OWNER, FIRST_PROJECT } from "../local/stack.ts";
import { PagesStore } from "../local/stand-ins/pages/store.ts";
import { keys } from "../r2-assets/keys.ts";
import { editionOf } from "../sandbox/build-site/edition.ts";
import { readSnapshot } from "../sandbox/build-site/read-snapshot.ts";
import type { Edition } from "../site/src/edition-format.ts";
import { bareBuild, bareRendering } from "./support/bare-build.ts";
import { type BenchDesk, openBenchDesk } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { samplePaper, sampleStudy } from "./support/sample-texts.ts";
import { inTurns, timed, until } from "./support/timing.ts";

/** `BENCH_ARTICLES=1000` leaves out the larger sites. */
const SIZES = [
  { articles: 100, rounds: 3 },
  { articles: 1000, rounds: 1 },
  { articles: 5000, rounds: 1 },
].filter(({ articles }) => articles <= Number(process.env.BENCH_ARTICLES ?? Infinity));
const APPROVALS = SIZES.reduce((sum, { rounds }) => sum + rounds, 0);
const ROWS_AT_ONCE = 50;

const SETTINGS = `articles: { approveAll: true, perDay: ${APPROVALS} }
site: { categories: [{ slug: news, name: News }] }`;
const ADD_PAGES = `insert into pages (owner_id, path, kind, subject, revision, change, takedown, state, not_before, content)
  select ?, value ->> 'path', 'article', value ->> 'path', 1, 'sample', 0, ?, 0, value ->> 'content' from json_each(?)`;

async function rest({ sql }: BenchDesk): Promise<void> {
  await until(async () => (await sql("select 1 from runs where state in ('queued', 'running')")).length === 0);
  const [failed] = await sql<{ summary: string }>("select summary from runs where state = 'failed'");
  if (failed) throw new Error(failed.summary);
}

/** Has the news desk write the articles that are approved later. */
async function writeArticles(desk: BenchDesk): Promise<void> {
  const file = join(desk.dir, "story.txt");
  for (let n = 0; n < APPROVALS; n++) {
    await writeFile(file, samplePaper(n));
    await desk.person.call("source_add", { file: await desk.token.upload(file) });
  }
  await desk.token.call("task_run", { task: "content-engine" });
  await rest(desk);
}

/** Puts more studies on the site, by one release. */
async function grow(desk: BenchDesk, studies: string[], size: number): Promise<void> {
  while (studies.length < size) {
    const some = Array.from({ length: ROWS_AT_ONCE }, (_, n) => sampleStudy(studies.length + n));
    studies.push(...some.map(({ content }) => content));
    const rows = some.map(({ slug, content }) => ({ path: articlePath(slug), content }));
    await desk.sql(ADD_PAGES, FIRST_OWNER, studies.length < size ? "live" : "queued", JSON.stringify(rows));
  }
  await desk.token.call("task_run", { task: "publisher" });
  await rest(desk);
}

/** From a person's click until the live check has passed. */
async function approveToLive(desk: BenchDesk): Promise<number> {
  const [waiting] = await desk.sql<{ id: string; subject: string }>(
    "select id, subject from approvals where kind = 'article' and state = 'open'",
  );
  if (!waiting) throw new Error("no article waits for approval");
  const { id, subject } = waiting;
  const { hash } = await desk.person.call<{ hash: string }>("approval_show", { id });
  const isLive = async () =>
    (await desk.sql("select 1 from articles where id = ? and state = 'live'", subject)).length > 0;
  const { boxes } = desk.stack;
  const boxesBefore = boxes.started();
  const ms = await timed(async () => {
    await desk.person.call("approval_decide", { id, hash, decision: "approve" });
    // Asking the database all the while would take processor time from the build.
    await until(() => boxes.started() > boxesBefore && boxes.running().length === 0, 10);
    await until(isLive, 10);
  });
  await rest(desk);
  return ms;
}

async function liveEdition({ dir, stack, sql }: BenchDesk): Promise<Edition> {
  const [release] = await sql<{ id: string }>("select id from releases order by seq desc limit 1");
  const bucket = await stack.runtime.miniflare.getR2Bucket("FILES");
  const snapshot = await bucket.get(`owners/${FIRST_OWNER}/${keys.snapshot(release?.id ?? "")}`);
  const file = join(dir, "snapshot.ndjson");
  await writeFile(file, snapshot?.body ?? "");
  return (await editionOf(await readSnapshot(file), async () => {})).edition;
}

function liveFiles({ dir }: BenchDesk): Set<string> {
  return new Set(Object.values(new PagesStore(join(dir, "pages")).servedSite(FIRST_PROJECT)?.manifest ?? {}));
}

/** One more article on a site of 1,200-word studies, through the real sandbox, upload and live check. */
export async function measure(): Promise<Measurement[]> {
  await using desk = await openBenchDesk({ documents: [{ path: "settings.yaml", body: SETTINGS }] });
  const { pages } = desk.stack.outside;
  await writeArticles(desk);
  const studies: string[] = [];
  const measurements: Measurement[] = [];
  for (const { articles, rounds } of SIZES) {
    await grow(desk, studies, articles);
    const edition = await liveEdition(desk);
    const files = { uploaded: 0, changed: 0, all: 0 };
    const { ours, build, rendering } = await inTurns(rounds, {
      async ours() {
        const [before, uploaded] = [liveFiles(desk), pages.filesUploaded];
        const ms = await approveToLive(desk);
        const now = liveFiles(desk);
        Object.assign(files, {
          uploaded: pages.filesUploaded - uploaded,
          changed: now.difference(before).size,
          all: now.size,
        });
        return ms;
      },
      build: () => bareBuild(edition),
      rendering: () => bareRendering(studies),
    });
    const site = `${articles.toLocaleString("en")} articles`;
    const time = { what: `Approval to live, ${site}`, ours: ours / 1000, unit: "s" };
    measurements.push(
      {
        ...time,
        baseline: { what: "Markdown, `astro build`, `pagefind`", value: (rendering + build) / 1000 },
        atMost: 1.25,
      },
      { ...time, baseline: { what: "the same without the Markdown", value: build / 1000 } },
      {
        what: `Uploaded for it, of ${files.all.toLocaleString("en")} files`,
        ours: files.uploaded,
        unit: "files",
        baseline: { what: "changed", value: files.changed },
        atMost: 1,
      },
    );
  }
  return measurements;
}
