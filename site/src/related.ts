import type { Story } from "./edition-format.ts";

const SHOWN = 3;

/**
 * Gives each story, of a list with the newest first, those that share a source with it and then others of its category.
 * Only neighbours in time are taken, so a new article changes few pages.
 */
export function relatedAmong(stories: Story[]): { story: Story; related: Story[] }[] {
  const keysOf = ({ meta }: Story) => [
    ...meta.sources.filter(({ term }) => !term).map(({ id, url }) => `source ${url ?? id}`),
    `in ${meta.category}`,
  ];
  const entries = stories.flatMap((story) => keysOf(story).map((key) => ({ key, story })));
  const groups = Map.groupBy(entries, ({ key }) => key);
  const near = new Map(stories.map((story) => [story, new Map<string, Story[]>()]));
  for (const [key, group] of groups) {
    for (const [at, { story }] of group.entries()) {
      const around = [...group.slice(at + 1, at + 1 + SHOWN), ...group.slice(Math.max(0, at - SHOWN), at).reverse()];
      near.get(story)?.set(
        key,
        around.map((entry) => entry.story),
      );
    }
  }
  return stories.map((story) => {
    const others = new Set(keysOf(story).flatMap((key) => near.get(story)?.get(key) ?? []));
    others.delete(story);
    return { story, related: [...others].slice(0, SHOWN) };
  });
}
