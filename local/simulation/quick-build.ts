import { escapeUTF8 } from "entities";
import { messageOf } from "../../core/base/refusal.ts";
import { articleParts } from "../../core/editorial/format/article-file.ts";
import type { BuildResult, SnapshotHead, SnapshotPage } from "../../core/publish/snapshot-format.ts";
import { pagesHash } from "../stand-ins/pages/asset-routes.ts";

const PROJECT = "/accounts/0/pages/projects/quick";

function fileOf(path: string, text: string) {
  const extension = path.endsWith(".json") ? "json" : "html";
  const value = Buffer.from(text).toString("base64");
  const metadata = { contentType: extension === "json" ? "application/json" : "text/html" };
  return { path, upload: { key: pagesHash(value, extension), value, metadata, base64: true } };
}

/** All that the snapshot holds is made public, which is more than the real site shows of it. */
function filesOf(snapshot: string): ReturnType<typeof fileOf>[] {
  const [first = "", ...lines] = snapshot.trim().split("\n");
  const head: SnapshotHead = JSON.parse(first);
  const page = (path: string, title: string, text: string) =>
    fileOf(path, `<title>${escapeUTF8(title)}</title><pre>${escapeUTF8(text)}</pre>`);
  const pages = lines.map((line): SnapshotPage => JSON.parse(line));
  return [
    fileOf("/release.json", JSON.stringify({ release: head.release })),
    page("/index.html", head.site.name, first),
    page("/404.html", "Not found", ""),
    ...pages.map(({ path, kind, content }) => {
      const title = kind === "article" ? articleParts(content).meta?.title : undefined;
      return page(path.replace(/\/$/, "/index.html"), title ?? path, content);
    }),
  ];
}

/** Stands in for Astro and Wrangler: turns a snapshot into bare pages and deploys them through the gateway's Pages routes. */
export async function quickBuild(snapshot: string, token: string, gatewayUrl: string): Promise<BuildResult> {
  async function call<Result>(path: string, body: string | FormData): Promise<Result> {
    const init = { method: "POST", headers: { authorization: `Bearer ${token}` }, body } as RequestInit;
    const response = await fetch(`${gatewayUrl}/pages/client/v4${path}`, init);
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return (await response.json<{ result: Result }>()).result;
  }

  const files = filesOf(snapshot);
  const uploads = files.map(({ upload }) => upload);
  const form = new FormData();
  form.set("manifest", JSON.stringify(Object.fromEntries(files.map(({ path, upload }) => [path, upload.key]))));
  try {
    const hashes = uploads.map(({ key }) => key);
    const missing = await call<string[]>("/pages/assets/check-missing", JSON.stringify({ hashes }));
    await call("/pages/assets/upload", JSON.stringify(uploads.filter(({ key }) => missing.includes(key))));
    await call(`${PROJECT}/deployments`, form);
    return { step: "done", problems: [], log: "Built by the simulation's quick builder." };
  } catch (error) {
    return { step: "upload", problems: [], log: messageOf(error) };
  }
}
