import { z } from "zod";
import type { Context } from "../base/context.ts";
import { operation } from "../base/operation.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import { anId } from "../base/shapes.ts";
import { citedSources } from "../corpus/sources.ts";
import { view } from "../governance/approvals/view.ts";
import { changesBetween } from "./article-changes.ts";
import { articleAt, findArticle, liveRevision } from "./articles.ts";
import { withSourceIds } from "./cite-by-title.ts";
import { referenceOf } from "./draft.ts";
import { aNotice, readDraftFile } from "./draft-file.ts";
import { checkEdit } from "./edits.ts";
import { type Article, articleParts } from "./format/article-file.ts";
import { numberCitations } from "./format/citations.ts";
import { byLine } from "./guards/finding.ts";
import { assignmentOf } from "./pipeline/assignments.ts";
import { noticeBlocks } from "./pipeline/gate-view.ts";
import { preview } from "./preview.ts";

const findings = z.array(z.object({ code: z.string(), line: z.int(), message: z.string() }));
type Findings = z.infer<typeof findings>;

/** Why an edited file is refused, by the file's own lines. The guards count from the body, and name a field in their words. */
function findingsIn(text: string, { code, message, details }: Refusal): Findings {
  const found = z.object({ findings }).safeParse(details).data?.findings ?? [{ code, line: 0, message }];
  if (code !== "GUARD") return found.map((one) => ({ ...one, line: Math.max(1, one.line) }));
  const { body, bodyOffset, fields, lineOf } = articleParts(text);
  const above = bodyOffset + (/^\s*\n/.exec(body)?.[0].split("\n").length ?? 1) - 1;
  const fieldIn = (said: string) => said.match(/\w+/g)?.find((word) => Object.hasOwn(fields, word));
  return found.map((one) => ({ ...one, line: one.line > 0 ? above + one.line : lineOf([fieldIn(one.message) ?? ""]) }));
}

/** As much of a refused text as can be shown. */
async function unguarded(ctx: Context, text: string, { meta }: Article): Promise<Article | undefined> {
  const file = readDraftFile(text, meta.slug);
  if (refused(file)) return undefined;
  const { body: written, ...fields } = file.draft;
  const { body, ids } = numberCitations((await withSourceIds(ctx, written, meta.sources)).body);
  const known = await citedSources(ctx, ids, meta.slug);
  const sources = ids.flatMap((id, n) => known.filter((one) => one.id === id).map((one) => referenceOf(one, n + 1)));
  return { meta: { ...meta, ...fields, sources }, body: body.replace(/^\s*\n/, "") };
}

export const previewEdit = operation({
  name: "article_preview",
  summary:
    "Try an edit without saving it: the guards' findings by line, what it changes, and the article as it would appear.",
  callers: ["operator"],
  role: "editor",
  reads: true,
  input: z.object({
    id: anId.describe("Its id or slug"),
    text: z.string().max(110_000).describe("As for article_edit"),
    correction: aNotice.optional(),
  }),
  output: z.object({ findings, view }),
  async run(ctx, { id, text, correction }) {
    const row = await findArticle(ctx, id);
    if (refused(row)) return row;
    const [present, assignment, live] = await Promise.all([
      articleAt(ctx, row.id, row.revision),
      assignmentOf(ctx, row.id),
      liveRevision(ctx, row),
    ]);
    const checked = await checkEdit(ctx, present, { text, correction });
    const found = refused(checked) ? byLine(findingsIn(text, checked)) : [];
    const article = refused(checked) ? await unguarded(ctx, text, present) : checked.article;
    if (!article) return { findings: found, view: { blocks: [] } };
    const changes = changesBetween(present, article);
    const published = live === undefined || live === row.revision ? present : await articleAt(ctx, row.id, live);
    const given = refused(checked) ? (correction ?? null) : checked.correction;
    const blocks = [
      ...(changes.length > 0 ? [{ type: "changes" as const, label: "What you have changed", changes }] : []),
      ...noticeBlocks(ctx, article, given, live === undefined ? undefined : published),
      ...(await preview(ctx, article, { desk: assignment?.desk })),
    ];
    return { findings: found, view: { blocks } };
  },
});
