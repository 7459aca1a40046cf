import { hash } from "node:crypto";
import type { GetStaticPathsItem } from "astro";

/** A page of the snapshot has a version, which stands for all of its content. */
const byVersion = (_name: string, value: { version?: string } | null) => value?.version ?? value;

/**
 * For an entry of `getStaticPaths`: its page is rendered again only when its props, the settings or the frame change.
 * So whatever else it shows has to come through its props. Any other page is rendered for every release.
 */
export function kept<Entry extends GetStaticPathsItem>(entry: Entry): Entry & { cacheKey: string } {
  return { ...entry, cacheKey: hash("sha1", JSON.stringify(entry.props ?? {}, byVersion), "base64url") };
}
