import { stringify } from "yaml";
import { z } from "zod";
import { type Refusal, refusal } from "../base/refusal.ts";
import { type Draft, draft } from "./draft.ts";
import { type Article, articleParts } from "./format/article-file.ts";
import { citeByIds } from "./format/citations.ts";
import { type Finding, findingsOf } from "./guards/finding.ts";

const finding = findingsOf("contract");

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

const FIELDS = "title, description, category, keyword, searchTitle, slug, authors and correction";

function faultIn(issue: z.core.$ZodIssue): { field: PropertyKey; message: string } {
  const [field = ""] = issue.code === "unrecognized_keys" ? issue.keys : issue.path;
  const name = `“${String(field)}”`;
  if (issue.code === "unrecognized_keys") return { field, message: `${name} is no field. There are ${FIELDS}.` };
  if (field === "authors") return { field, message: `${name} has to be a list of up to 10 names, as in [Ada, Bo].` };
  if (issue.code === "too_big") return { field, message: `${name} may have at most ${issue.maximum} characters.` };
  return { field, message: `${name} needs a text.` };
}

/** Without a slug of its own it keeps the one that is given. A refusal has `findings` by the file's lines. */
export function readDraftFile(text: string, slug: string): (EditorsFields & { draft: Draft }) | Refusal {
  const { fields, body, findings, lineOf } = articleParts(text);
  const unreadable = (findings: Finding[]) =>
    refusal("INVALID_INPUT", findings.map(({ line, message }) => `Line ${line}: ${message}`).join("\n"), { findings });
  const broken = findings.filter(({ code }) => code.startsWith("FRONT_MATTER"));
  if (broken.length > 0) return unreadable(broken);
  const read = draft
    .extend(editorsFields.shape)
    .strict()
    .safeParse({ slug, ...fields, body });
  if (!read.success) {
    const faults = read.error.issues.map(faultIn);
    return unreadable(faults.map(({ field, message }) => finding("FIELD_INVALID", lineOf([field]), message)));
  }
  const { authors, correction, ...written } = read.data;
  return { draft: written, authors, correction };
}
