import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll } from "vitest";
import { writeArticle } from "../../core/editorial/format/article-file.ts";
import { sampleArticle } from "../../core/editorial/format/sample-article.ts";
import { buildResult, KEPT_FILE } from "../../core/publish/snapshot-format.ts";
import { PROGRAMS } from "../../durable-objects/sandbox-programs.ts";
import { compilePress } from "../../local/boxes/compile-press.ts";
import { serveGateway } from "../../local/boxes/gateway-socket.ts";
import { plainLauncher, sealedLauncher } from "../../local/boxes/launchers.ts";
import { listen } from "../../local/edge.ts";
import { pagesStandIn } from "../../local/stand-ins/pages/stand-in.ts";
import { bundles } from "../support/bundles.ts";
import { pagesGateway } from "../support/pages-gateway.ts";

export const site = {
  name: "Sample Review",
  tagline: "A sample",
  url: "https://review.example",
  language: "en",
  timeZone: "Europe/Zurich",
  categories: [
    { slug: "news", name: "News" },
    { slug: "empty", name: "Empty" },
  ],
  rehearsal: false,
};

export const article = (slug, meta, body) => ({
  path: `/articles/${slug}/`,
  kind: "article",
  content: writeArticle(sampleArticle({ slug, ...meta }, body)),
});

export const profile = (slug, fields = {}) => ({
  path: `/directory/${slug}/`,
  kind: "profile",
  content: JSON.stringify({
    name: "Sample Firm",
    website: null,
    category: null,
    city: null,
    description: null,
    text: null,
    sources: [],
    interviewPath: null,
    logo: null,
    updated: "2027-03-01T08:00:00Z",
    by: "person",
    ...fields,
  }),
});

/** The real build program and a Pages stand-in, without a Worker, until the end of the test file. */
export async function startBuilder() {
  const dir = mkdtempSync(join(tmpdir(), "build-site-"));
  const pages = pagesStandIn({ apiToken: "token", accountId: "account", dir: join(dir, "pages") });
  /** The row of each version of a page, and what each project's last build has kept. */
  const [rows, kept] = [new Map(), new Map()];
  const toPages = pagesGateway(pages);
  const server = await listen(0, async (request) => {
    const route = new URL(request.url).pathname;
    if (route === "/pages/contents") {
      const { seqs } = await request.json();
      return Response.json({ result: [...rows.values()].filter(({ seq }) => seqs.includes(seq)) });
    }
    if (route !== "/pages/kept") return toPages(request);
    kept.set(request.headers.get("authorization").split(" ")[1], await request.bytes());
    return Response.json({ result: null });
  });
  const gateway = await serveGateway(dir, server.url);
  const supplies = { bundles, gatewaySocket: gateway.path };
  const launch = await sealedLauncher(join(dir, "seal"), supplies).catch(() => plainLauncher(supplies));
  await compilePress(launch, bundles);

  afterAll(async () => {
    await gateway.close();
    server.close();
    rmSync(dir, { recursive: true });
  });

  async function build(project, head, lines, job = {}) {
    const work = mkdtempSync(join(dir, "work-"));
    const listed = lines.map(({ content, ...page }) => {
      const row = rows.get(page.path + content) ?? { seq: rows.size + 1, content };
      rows.set(page.path + content, row);
      return { ...page, seq: row.seq, version: `v${row.seq}` };
    });
    const added = listed.map(({ seq }) => seq);
    const snapshot = [{ release: "r1", site, added, ...head }, ...listed].map((line) => JSON.stringify(line));
    if (kept.has(project)) writeFileSync(join(work, KEPT_FILE), kept.get(project));
    writeFileSync(join(work, "job.json"), JSON.stringify(job));
    writeFileSync(join(work, "snapshot.ndjson"), snapshot.join("\n"));
    const { argv, cwd, env } = launch(
      { argv: PROGRAMS.get("build-site"), cwd: "/work", env: { HOME: "/work", RUN_TOKEN: project } },
      work,
    );
    await promisify(execFile)(argv[0], argv.slice(1), { cwd, env });
    return buildResult.parse(JSON.parse(readFileSync(join(work, "result.json"), "utf8")));
  }

  return { pages, build, kept };
}
