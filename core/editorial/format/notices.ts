import type { FrontMatter } from "./front-matter.ts";

type Notices = NonNullable<FrontMatter["corrections"]>;

/** The dated notes below an article, under the headings that have any. */
export function noticesOf({ corrections = [] }: FrontMatter): { kind: "updates" | "corrections"; notices: Notices }[] {
  return (["updates", "corrections"] as const)
    .map((kind) => ({ kind, notices: corrections.filter(({ update }) => Boolean(update) === (kind === "updates")) }))
    .filter(({ notices }) => notices.length > 0);
}
