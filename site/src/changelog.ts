import type { PublicChange } from "../../core/publish/system-format.ts";
import { profiles, storyAt, system } from "./edition.ts";

const SHOWN = 200;

type Entry = PublicChange & { path?: string };

const profileNames = new Map(profiles.map(({ path, name }) => [path, name]));

/** A page that has left the site leaves the changelog with it. */
function named(change: PublicChange): Entry[] {
  if (change.kind === "profile") {
    const name = profileNames.get(change.name);
    return name ? [{ ...change, name, path: change.name }] : [];
  }
  if (change.kind !== "article") return [change];
  const story = storyAt(change.name);
  return story ? [{ ...change, name: story.meta.title, path: story.path }] : [];
}

export const changelog: Entry[] = (system?.changes ?? [])
  .flatMap(named)
  .sort((a, b) => b.at.localeCompare(a.at))
  .slice(0, SHOWN);
