import type { Story } from "./edition-format.ts";

const SHOWN = 3;
/** The older neighbours come first. */
const STEPS = [1, 2, 3, -1, -2, -3];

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
    const related = new Set<Story>();
    for (const { group, at } of places)
      for (const step of STEPS) {
        const other = group[at + step];
        if (other && other !== story && related.size < SHOWN) related.add(other);
      }
    return { story, related: [...related] };
  });
}
