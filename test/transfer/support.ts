import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { onTestFinished } from "vitest";
import { type DeskOptions, ROOT, startDesk, type TestDesk } from "../support/desk.ts";

export const SITE = "https://blog.example";
export const pathOf = ({ slug }: { slug: string }) => `/articles/${slug}/`;

/** A desk with the sample's three articles queued and the publisher still switched off. */
export async function withQueuedArticles(options: DeskOptions = {}) {
  const desk = await startDesk({ sample: true, publisher: false, ...options });
  await desk.run("content-engine");
  const articles = (await desk.list("article_list")).reverse();
  async function publish() {
    await desk.call("switch_on", { name: "publisher" });
    await desk.advance();
  }
  return { desk, articles, publish };
}

export async function editArticle(desk: TestDesk, id: string, change: (body: string) => string) {
  const { revision, view } = await desk.call("article_show", { id });
  const [, head, body] = /^(---\n[\s\S]*?\n---\n\n)([\s\S]*)$/.exec(view.editable) ?? [];
  await desk.person("article_edit", { id, revision, text: head + change(body) });
  await desk.drain();
}

export const linkTo = (path: string) => (body: string) => body.replace(/^\w+/, (word) => `[${word}](${path})`);

const EDGE_SECRET = "set-at-the-edge";
const ON_THE_TESTS_CLOCK = `import { handle } from "./worker.ts";
  export default { fetch: (request, env) => handle(request, env, Number(request.headers.get("x-now"))) };`;

/** The example receiver in workerd. `origin` reaches it directly, and `edge` through the rule that sets its header. */
export async function startReceiver(secret: string, now: () => Date) {
  const dir = join(ROOT, "examples/receiver");
  const stdin = { contents: ON_THE_TESTS_CLOCK, resolveDir: dir };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false });
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      host: "127.0.0.1",
      cf: false,
      modules: true,
      script: outputFiles[0].text,
      compatibilityDate: "2026-12-01",
      d1Databases: ["DB"],
      bindings: { EDGE_SECRET, NIGHTDESK_SECRET: secret },
    }),
  );
  onTestFinished(() => miniflare.dispose());
  const db = await miniflare.getD1Database("DB");
  await db.prepare(await readFile(join(dir, "migrations/0001_pages.sql"), "utf8")).run();

  async function origin(request: Request, more = {}) {
    const headers = { ...Object.fromEntries(request.headers), "x-now": `${now().getTime()}`, ...more };
    const body = request.body && (await request.text());
    const response = await miniflare.dispatchFetch(request.url, {
      method: request.method,
      headers,
      body,
      redirect: "manual",
    });
    return new Response(await response.text(), { status: response.status, headers: [...response.headers] });
  }
  return { db, origin, edge: (request: Request) => origin(request, { "x-edge-secret": EDGE_SECRET }) };
}
