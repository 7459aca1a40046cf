import { addressOf } from "../../core/base/addresses.ts";
import type { PublicChange } from "../../core/publish/system-format.ts";
import { pages, profiles, site, storyAt, system } from "./edition.ts";

const SHOWN = 200;

type Entry = PublicChange & { path?: string };

const profileNames = new Map(profiles.map(({ path, name }) => [path, name]));

/** A page that has left the site leaves the changelog with it. */
function named(change: PublicChange): Entry[] {
  if (change.kind === "profile") {
    const path = addressOf(site, change.name);
    const name = profileNames.get(path);
    return name ? [{ ...change, name, path }] : [];
  }
  if (change.kind === "page") {
    const page = pages.find(({ path }) => path === `/${change.name}/`);
    return page ? [{ ...change, name: page.title, path: page.path }] : [];
  }
  if (change.kind !== "article") return [change];
  const story = storyAt(change.name);
  return story ? [{ ...change, name: story.meta.title, path: story.path }] : [];
}

export const changelog: Entry[] = (system?.changes ?? [])
  .flatMap(named)
  .sort((a, b) => b.at.localeCompare(a.at))
  .slice(0, SHOWN);
