import type { PublicChange } from "../../core/publish/system-format.ts";
import { profiles, storyAt, system } from "./edition.ts";

const SHOWN = 200;

type Entry = PublicChange & { path?: string };

/** An article that has left the site leaves the changelog with it. */
function named(change: PublicChange): Entry[] {
  if (change.kind !== "article") return [change];
  const story = storyAt(change.name);
  return story ? [{ ...change, name: story.meta.title, path: story.path }] : [];
}

export const changelog: Entry[] = [
  ...(system?.changes.flatMap(named) ?? []),
  ...profiles.map(({ updated, by, name, path }): Entry => ({ at: updated, by, kind: "profile", name, path })),
]
  .sort((a, b) => b.at.localeCompare(a.at))
  .slice(0, SHOWN);
