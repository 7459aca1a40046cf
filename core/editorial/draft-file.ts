import { stringify } from "yaml";
import { z } from "zod";
import { type Refusal, refusal } from "../base/refusal.ts";
import { type Draft, draft } from "./draft.ts";
import { type Article, articleParts } from "./format/article-file.ts";
import { citeByIds } from "./format/citations.ts";

export const aNotice = z.string().trim().min(1).max(500);

/** What an editor can give beside a writer's fields. */
const editorsFields = z.object({
  authors: z.array(z.string()).max(10).optional(),
  correction: aNotice.optional(),
});
type EditorsFields = z.infer<typeof editorsFields>;

/** An article as its writer would give it, citing by id. */
export function draftOf(article: Article): Draft {
  const { title, searchTitle, description, slug, category, keyword } = article.meta;
  return { title, searchTitle, description, slug, category, keyword, body: citeByIds(article) };
}

export function draftFile(
  { title, searchTitle, description, category, keyword, body }: Draft,
  more: EditorsFields & { slug?: string } = {},
): string {
  const head = stringify({ title, searchTitle, description, category, keyword, ...more }, { lineWidth: 0 });
  return `---\n${head}---\n\n${body.trimEnd()}\n`;
}

/** An article as a person edits it: a few fields, and a body that cites by id. At a gate it has the notice that would go with it. */
export function writeDraftFile(article: Article, gate?: { correction: string | null }): string {
  const { slug, authors, evidence, updated } = article.meta;
  return draftFile(draftOf(article), {
    slug: gate && !evidence && !updated ? slug : undefined,
    authors: authors?.map(({ name }) => name),
    correction: gate?.correction ?? undefined,
  });
}

/** Without a slug of its own it keeps the one that is given. */
export function readDraftFile(text: string, slug: string): (EditorsFields & { draft: Draft }) | Refusal {
  const { fields, body, findings } = articleParts(text);
  const unreadable = findings.find(({ code }) => code.startsWith("FRONT_MATTER"));
  if (unreadable) return refusal("INVALID_INPUT", `Line ${unreadable.line}: ${unreadable.message}`);
  const read = draft
    .extend(editorsFields.shape)
    .strict()
    .safeParse({ slug, ...fields, body });
  if (read.success) {
    const { authors, correction, ...written } = read.data;
    return { draft: written, authors, correction };
  }
  const faults = read.error.issues.map(({ path, message }) => `${path.join(".") || "front matter"}: ${message}`);
  return refusal(
    "INVALID_INPUT",
    `Give title, description, category and keyword as text. The only other fields are searchTitle, slug, correction and a list of authors. ${faults.join("; ")}`,
  );
}
