import { stringify } from "yaml";
import { type Refusal, refusal } from "../base/refusal.ts";
import { type Draft, draft } from "./draft.ts";
import { type Article, articleParts } from "./format/article-file.ts";
import { citeByIds } from "./format/citations.ts";

/** An article as its writer would give it, citing by id. */
export function draftOf(article: Article): Draft {
  const { title, description, slug, category, keyword } = article.meta;
  return { title, description, slug, category, keyword, body: citeByIds(article) };
}

export function draftFile({ title, description, category, keyword, body }: Draft): string {
  return `---\n${stringify({ title, description, category, keyword }, { lineWidth: 0 })}---\n\n${body.trimEnd()}\n`;
}

/** An article as a person edits it: a few fields, and a body that cites by id. */
export function writeDraftFile(article: Article): string {
  return draftFile(draftOf(article));
}

/** An edit cannot move an article, so its slug is given. */
export function readDraftFile(text: string, slug: string): Draft | Refusal {
  const { fields, body, findings } = articleParts(text);
  const unreadable = findings.find(({ code }) => code.startsWith("FRONT_MATTER"));
  if (unreadable) return refusal("INVALID_INPUT", `Line ${unreadable.line}: ${unreadable.message}`);
  const read = draft
    .omit({ slug: true })
    .strict()
    .safeParse({ ...fields, body });
  if (read.success) return { ...read.data, slug };
  const faults = read.error.issues.map(({ path, message }) => `${path.join(".") || "front matter"}: ${message}`);
  return refusal(
    "INVALID_INPUT",
    `Give title, description, category and keyword as text, and no other field. ${faults.join("; ")}`,
  );
}
