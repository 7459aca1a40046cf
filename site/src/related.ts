import type { Story } from "./edition-format.ts";

const SHOWN = 3;

/**
 * Gives each story, of a list with the newest first, those that share a source with it and then others of its category.
 * Only neighbours in time are taken, so a new article changes few pages.
 */
export function relatedAmong(stories: Story[]): { story: Story; related: Story[] }[] {
  const groups = new Map<string, Story[]>();
  const placed = stories.map((story) => {
    const places = [...story.sourceKeys, `in ${story.meta.category}`].map((key) => {
      const group = groups.get(key) ?? [];
      groups.set(key, group);
      return { group, at: group.push(story) - 1 };
    });
    return { story, places };
  });
  return placed.map(({ story, places }) => {
    const near = places
      .filter(({ group }) => group.length > 1)
      .flatMap(({ group, at }) => [
        ...group.slice(at + 1, at + 1 + SHOWN),
        ...group.slice(Math.max(0, at - SHOWN), at).reverse(),
      ]);
    return { story, related: [...new Set(near)].filter((other) => other !== story).slice(0, SHOWN) };
  });
}
