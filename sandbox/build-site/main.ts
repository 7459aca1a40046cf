import { readFile, rename } from "node:fs/promises";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../core/desk/refusal.ts";
import type { BuildJob, BuildResult } from "../../core/publish/snapshot-format.ts";
import { writeWhole } from "../write-whole.ts";
import { buildPages, SITE_DIR } from "./build-pages.ts";
import { brokenLinks, filesIn } from "./check-links.ts";
import { writeHostRules } from "./host-rules.ts";
import { fragmentsFor, indexPages } from "./index-pages.ts";
import { readSnapshot } from "./read-snapshot.ts";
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
    const { edition, searchable, problems } = await readSnapshot("snapshot.ndjson");
    if (problems.length > 0) return result(problems);

    advanceTo("build");
    const fragments = fragmentsFor(searchable.length + edition.reports.length, job.maxFiles);
    const [indexDir] = await Promise.all([
      searchable.length > 0 && indexPages(searchable, edition.site.language, fragments),
      buildPages(edition),
    ]);
    if (indexDir) await rename(indexDir, join(SITE_DIR, "pagefind"));

    advanceTo("links");
    const broken = brokenLinks(SITE_DIR, edition.site.url, Object.keys(edition.redirects));
    if (broken.length > 0) return result(broken);

    advanceTo("size");
    const files = filesIn(SITE_DIR).length;
    if (job.maxFiles && files > job.maxFiles) return { ...result(), log: tooLarge(files, job.maxFiles) };

    advanceTo("upload");
    await writeHostRules(SITE_DIR, edition);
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
