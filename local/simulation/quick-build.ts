import { escapeUTF8 } from "entities";
import { messageOf } from "../../core/base/refusal.ts";
import { articleParts } from "../../core/editorial/format/article-file.ts";
import { aliasPage } from "../../core/publish/page-formats.ts";
import type { BuildResult, SnapshotHead, SnapshotPage } from "../../core/publish/snapshot-format.ts";
import { addressesOf } from "../../sandbox/build-site/addresses.ts";
import { uploadSite } from "../../sandbox/build-site/upload.ts";
import type { Post } from "../../sandbox/session/post.ts";

const page = (title: string, text: string) => `<title>${escapeUTF8(title)}</title><pre>${escapeUTF8(text)}</pre>`;

/** All that the snapshot holds is made public, which is more than the real site shows of it. */
function filesOf(snapshot: string): Map<string, string> {
  const [first = "", ...lines] = snapshot.trim().split("\n");
  const head: SnapshotHead = JSON.parse(first);
  const pages = lines.map((line): SnapshotPage => JSON.parse(line));
  const { alias = [], page: shown = [] } = Object.groupBy(pages, ({ kind }) => (kind === "alias" ? "alias" : "page"));
  const aliases = alias.map(({ path, content }) => ({ path, ...aliasPage.parse(JSON.parse(content)) }));
  const { servedAt, redirects } = addressesOf(head.site, shown, aliases);
  const moves = Object.entries(redirects).map(([from, to]) => `${from} ${to} 301\n`);
  return new Map([
    ["/release.json", JSON.stringify({ release: head.release })],
    ["/index.html", page(head.site.name, first)],
    ["/_redirects", moves.join("")],
    ["/404.html", page("Not found", "")],
    ...shown.map(({ path, kind, content }): [string, string] => {
      const title = kind === "article" ? articleParts(content).meta?.title : undefined;
      return [(servedAt.get(path) ?? path).replace(/\/$/, "/index.html"), page(title ?? path, content)];
    }),
  ]);
}

/** Stands in for Astro: turns a snapshot into bare pages, and uploads them as a build does but without its pauses. */
export async function quickBuild(snapshot: string, token: string, gatewayUrl: string): Promise<BuildResult> {
  const post: Post = async (path, body) => {
    const init = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) };
    const response = await fetch(gatewayUrl + path, init);
    return { status: response.status, headers: {}, text: await response.text() };
  };
  const files = filesOf(snapshot);
  const site = { paths: [...files.keys()], read: (path: string) => Buffer.from(files.get(path) ?? "") };
  try {
    return { step: "done", problems: [], log: await uploadSite(site, post, async () => {}) };
  } catch (error) {
    return { step: "upload", problems: [], log: messageOf(error) };
  }
}
