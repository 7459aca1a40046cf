import type { OwnBlock } from "../../base/settings/site.ts";
import type { FrontMatter } from "./front-matter.ts";

/** Whether one of the owner's blocks belongs at this place of an article. */
export function showsOn(block: OwnBlock, { desk = "", category }: FrontMatter, place: OwnBlock["place"]): boolean {
  return (
    block.place === place && (block.desks?.includes(desk) ?? true) && (block.categories?.includes(category) ?? true)
  );
}
