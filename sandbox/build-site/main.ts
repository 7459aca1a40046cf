import { readFileSync } from "node:fs";
import { cp, readFile, rename } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../core/base/refusal.ts";
import type { BuildJob, BuildResult } from "../../core/publish/snapshot-format.ts";
import { postWith } from "../session/post.ts";
import { writeWhole } from "../write-whole.ts";
import { writeHostRules } from "./host-rules.ts";
import { fragmentsFor, openIndex } from "./index-pages.ts";
import { uploadSite } from "./upload.ts";

const SITE_DIR = resolve("site");
const PUBLIC_DIR = join(import.meta.dirname, "../../site/public");
const LOG_LENGTH = 4_000;

function tooLarge(files: number, maxFiles: number): string {
  return (
    `The site is full: it would have ${files} files, and its Cloudflare plan has room for ${maxFiles}. What is live stays live. ` +
    "Move to a paid plan, which allows up to 100,000, or remove articles or profiles."
  );
}

/** Turns the snapshot in the working directory into a deployment, stopping at the first step that fails. */
async function publish(pressFile: string): Promise<BuildResult> {
  const log: string[] = [];
  let step: BuildResult["step"] = "content";
  const advanceTo = (next: BuildResult["step"]) => {
    log.push(`${step} passed at ${process.uptime().toFixed(1)} s`);
    step = next;
  };
  const result = (problems: BuildResult["problems"] = []): BuildResult => ({
    step,
    problems,
    log: stripVTControlCharacters(log.join("\n")).slice(-LOG_LENGTH),
  });

  try {
    const job: BuildJob = JSON.parse(await readFile("job.json", "utf8"));
    const press: typeof import("./press.ts") = await import(pathToFileURL(pressFile).href);
    const snapshot = await press.readSnapshot("snapshot.ndjson");
    await using index = await openIndex(snapshot.head.site.language, fragmentsFor(snapshot.pages.length, job.maxFiles));
    const { edition, problems, storedAt } = await press.editionOf(snapshot, index.add);
    if (problems.length > 0) return result(problems);

    advanceTo("build");
    const writeAndCheck = async () => {
      await cp(PUBLIC_DIR, SITE_DIR, { recursive: true });
      await press.writePages(edition, SITE_DIR);
      advanceTo("links");
      const broken = press.brokenLinks(SITE_DIR, edition.site.url, Object.keys(edition.redirects));
      return broken.map(({ path, message }) => ({ path: storedAt.get(path) ?? path, message }));
    };
    const [indexDir, broken] = await Promise.all([index.write(), writeAndCheck()]);
    if (broken.length > 0) return result(broken);
    if (indexDir) await rename(indexDir, join(SITE_DIR, "pagefind"));

    advanceTo("size");
    await press.writeRedirects(SITE_DIR, edition.redirects, press.filesIn(SITE_DIR), edition.site);
    const files = press.filesIn(SITE_DIR).length;
    if (job.maxFiles && files > job.maxFiles) return { ...result(), log: tooLarge(files, job.maxFiles) };

    advanceTo("upload");
    await writeHostRules(SITE_DIR, edition);
    const site = { paths: press.filesIn(SITE_DIR), read: (path: string) => readFileSync(join(SITE_DIR, path)) };
    if (!job.trial) log.push(await uploadSite(site, postWith(process.env.RUN_TOKEN ?? ""), sleep));
    advanceTo("done");
  } catch (error) {
    log.push(messageOf(error));
  }
  return result();
}

await writeWhole("result.json", JSON.stringify(await publish(process.argv[2] ?? "")));
// After one batch of the upload has failed, the others may still be trying.
process.exit();
