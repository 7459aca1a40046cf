import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/base/refusal.ts";
import { isSiteFile } from "../core/governance/documents/site-files.ts";
import { PUBLISHER } from "../core/publish/queue.ts";
import type { Client } from "./client.ts";
import { compiledConfig } from "./config.ts";
import { followAll } from "./follow.ts";
import { printable } from "./output.ts";
import { checkedProject } from "./project.ts";
import { lastSaves } from "./project-folder.ts";
import { push, reportSynced } from "./sync.ts";

const LOOK_MS = 500;

async function pushAndFollow(person: Client, dir: string): Promise<void> {
  const synced = await push(person, await checkedProject(dir));
  const changed = synced.filter(({ result }) => result === "saved" || result === "moved to the trash");
  if (changed.length === 0) return;
  changed.forEach(reportSynced);
  // A change of the settings would otherwise wait for the publisher's next slot.
  if (changed.some(({ path }) => !isSiteFile(path))) await person.call("task_run", { task: PUBLISHER });
  await followAll(person);
}

/** Extensions are part of the Worker, which cannot be changed while it runs. */
async function watchConfig(dir: string): Promise<void> {
  const compiled = () => compiledConfig(dir).catch(messageOf);
  for (const running = await compiled(); (await compiled()) === running; ) await sleep(LOOK_MS);
  console.error("Your extensions have changed. Start dev again to run them as they are now.");
}

/**
 * Pushes the project's files whenever one is saved, and prints how the release went. `since` is their `lastSaves` at the
 * last push. It looks instead of being told, since a watch on the whole folder would take in node_modules and the state.
 */
export async function watchProject(person: Client, dir: string, since: string): Promise<never> {
  void watchConfig(dir);
  for (let seen = since; ; await sleep(LOOK_MS)) {
    try {
      const now = lastSaves(dir);
      if (now === seen) continue;
      seen = now;
      await pushAndFollow(person, dir);
    } catch (error) {
      console.error(printable(messageOf(error)));
    }
  }
}
