import { escapeUTF8 } from "entities";
import { messageOf } from "../../core/base/refusal.ts";
import { articleParts } from "../../core/editorial/format/article-file.ts";
import { aliasPage } from "../../core/publish/page-formats.ts";
import type { BuildResult, SnapshotHead, SnapshotPage } from "../../core/publish/snapshot-format.ts";
import { addressesOf } from "../../sandbox/build-site/addresses.ts";
import { openContents } from "../../sandbox/build-site/contents.ts";
import { type Call, callsWith } from "../../sandbox/build-site/gateway.ts";
import { siteFiles, uploadSite } from "../../sandbox/build-site/upload.ts";
import type { Post } from "../../sandbox/session/post.ts";

const page = (title: string, text: string) => `<title>${escapeUTF8(title)}</title><pre>${escapeUTF8(text)}</pre>`;

/** All that the snapshot holds is made public, which is more than the real site shows of it. */
async function filesOf(snapshot: string, call: Call): Promise<Map<string, string>> {
  const [first = "", ...lines] = snapshot.trim().split("\n");
  const head: SnapshotHead = JSON.parse(first);
  const listed = lines.map((line): SnapshotPage => JSON.parse(line));
  const contents = openContents(listed, call, (text) => () => text);
  const pages = await Array.fromAsync(listed, async (one) => ({ ...one, content: await contents.of(one) }));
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
  const call = callsWith(post, async () => {});
  try {
    const files = await filesOf(snapshot, call);
    const site = siteFiles([...files.keys()], (path) => Buffer.from(files.get(path) ?? ""));
    return { step: "done", problems: [], log: await uploadSite(site, call) };
  } catch (error) {
    return { step: "upload", problems: [], log: messageOf(error) };
  }
}
