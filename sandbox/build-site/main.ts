import { once } from "node:events";
import { readFile, rename } from "node:fs/promises";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../core/desk/refusal.ts";
import type { BuildJob, BuildResult } from "../../core/publish/snapshot-format.ts";
import { writeWhole } from "../write-whole.ts";
import { buildPages, SITE_DIR } from "./build-pages.ts";
import { brokenLinks, filesIn } from "./check-links.ts";
import type { Content } from "./content-thread.ts";
import { writeHostRules } from "./host-rules.ts";
import { INDEX_DIR } from "./index-pages.ts";
import { prepareUpload } from "./upload.ts";

const LOG_LENGTH = 4_000;
const QUIET_TOOLS = {
  ASTRO_TELEMETRY_DISABLED: "1",
  ASTRO_DISABLE_UPDATE_CHECK: "true",
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_NO_SKILLS_UPDATE_PROMPTS: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

function tooLarge(files: number, maxFiles: number): string {
  return (
    `The site is full: it would have ${files} files, and its Cloudflare plan has room for ${maxFiles}. What is live stays live. ` +
    "Move to a paid plan, which allows up to 100,000, or remove articles or profiles."
  );
}

/** Turns the snapshot in the working directory into a deployment, stopping at the first step that fails. */
async function publish(): Promise<BuildResult> {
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
    using upload = job.trial ? undefined : prepareUpload(SITE_DIR, job.project);
    const thread = new Worker(join(import.meta.dirname, "content-thread.ts"), { workerData: job });
    const rendered = once(thread, "message").then(([content]): Content => content);
    const built = Promise.all([once(thread, "exit"), buildPages(rendered)]);
    // A fault of the content is reported first.
    built.catch(() => {});
    const content = await rendered;
    if (content.problems.length > 0) return result(content.problems);

    advanceTo("build");
    await built;
    if (content.indexed) await rename(INDEX_DIR, join(SITE_DIR, "pagefind"));

    advanceTo("links");
    const broken = brokenLinks(SITE_DIR, content.site.url, Object.keys(content.redirects));
    if (broken.length > 0) return result(broken);

    advanceTo("size");
    const files = filesIn(SITE_DIR).length;
    if (job.maxFiles && files > job.maxFiles) return { ...result(), log: tooLarge(files, job.maxFiles) };

    advanceTo("upload");
    await writeHostRules(SITE_DIR, content);
    if (upload) log.push(await upload.go());
    advanceTo("done");
  } catch (error) {
    log.push(messageOf(error));
  }
  return result();
}

Object.assign(process.env, QUIET_TOOLS);
await writeWhole("result.json", JSON.stringify(await publish()));
// Wrangler may still be asleep. It ends with the sandbox.
process.exit();
