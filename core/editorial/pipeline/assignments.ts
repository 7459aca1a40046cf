import { eq, or, sql } from "drizzle-orm";
import { z } from "zod";
import {
  type ArticleRow,
  type Assignment,
  articles,
  assignments,
  STAGES,
  type Stage,
} from "../../../d1/schema/editorial.ts";
import { among, type NewRow, rarely } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { notFound } from "../../base/operation.ts";
import type { Refusal } from "../../base/refusal.ts";
import { aDesk, type DeskName } from "../../base/settings/editorial.ts";
import { type FlowRow } from "../../work/flow.ts";
import { articleAt } from "../articles.ts";
import type { Article } from "../format/article-file.ts";
import { isOver, type Route } from "./stages.ts";

/** The kind of approval that each gate asks for. */
export const GATES = {
  "topic-gate": "topic",
  "category-gate": "category",
  "overrule-gate": "failed-claims",
  "check-gate": "fact-check",
  "image-gate": "image",
  "sign-gate": "assessment",
  "live-gate": "article",
} as const satisfies Partial<Record<Stage, string>>;

export const UNDER_WAY = rarely(
  among(
    assignments.stage,
    STAGES.filter((stage) => !isOver(stage)),
  ),
);
export const PRO_IMAGE = { kind: "pro-image" };
export const SITE_DRAFTS = "site-drafts";

/** What a gate shows, by value or by ids whose rows never change. */
export const atGate = z.object({
  id: z.string(),
  step: z.int(),
  desk: z.string(),
  title: z.string(),
  angle: z.string(),
  category: z.string().nullable(),
  newCategoryName: z.string().nullable(),
  papers: z.array(z.string()),
  articleId: z.string().nullable(),
  revision: z.int().nullable(),
  unlisted: z.array(z.string()),
  probation: z.boolean().optional(),
  checkId: z.string().nullable(),
  imageId: z.string(),
  correction: z.string().nullable(),
  sentBack: z
    .object({
      note: z.string(),
      revision: z.int(),
      research: z
        .object({
          papers: z.array(z.string()),
          notes: z.record(z.string(), z.int()).optional(),
          reply: z.string().optional(),
        })
        .optional(),
      reply: z.string().optional(),
      byCode: z.literal(true).optional(),
    })
    .nullish(),
  newEvidence: z
    .array(
      z.object({
        source: z.string(),
        verdict: z.enum(["contradicts", "extends"]),
        reason: z.string(),
        claim: z.string().optional(),
        quote: z.string().optional(),
      }),
    )
    .nullish(),
  goLiveAt: z.coerce.date().nullable(),
  progress: z.object({
    edited: z.boolean(),
    base: z
      .object({ revision: z.int(), checkId: z.string().nullable(), was: z.enum(["published", "read", "unread"]) })
      .optional(),
  }),
});
export type AtGate = z.infer<typeof atGate>;

export type Changes = Partial<Omit<NewRow<typeof assignments>, keyof FlowRow | "stage" | "progress">>;
export type Row = Omit<Assignment, "seq" | "ownerId">;

/** Whether the researcher is to find the sources, since nobody has named any or a search was asked for. */
export function maySearch({ articleId, sentBack, papers, searched }: Row): boolean {
  if (articleId !== null && sentBack?.research && sentBack.byCode) return false;
  if (articleId !== null && sentBack?.research) return sentBack.research.papers.length === 0;
  return papers.length === 0 || searched !== null;
}

export const gateOf = (stage: Stage): string | undefined =>
  stage in GATES ? GATES[stage as keyof typeof GATES] : undefined;

export function deskSettingsOf(ctx: Context, assignment: { desk: string }): Context["settings"]["desks"][DeskName] {
  return ctx.settings.desks[aDesk.parse(assignment.desk)];
}

export function routeOf(
  ctx: Context,
  row: Pick<Row, "desk" | "newCategoryName" | "unlisted" | "probation" | "goLiveAt">,
): Route {
  const { gates } = deskSettingsOf(ctx, row);
  const unproven = row.unlisted.length > 0 || (row.probation && row.desk === "news");
  const goLive = gates.goLive || ctx.settings.articles.approveAll || unproven;
  return {
    gates: { ...gates, goLive, category: row.newCategoryName !== null },
    scheduled: row.goLiveAt !== null && row.goLiveAt > ctx.now(),
  };
}

/** By its own id, or by the id or slug of its article. */
export async function findAssignment(ctx: Context, id: string): Promise<Assignment | Refusal> {
  const bySlug = ctx.store.select(articles, articles.id, eq(articles.slug, id));
  const where = or(eq(assignments.id, id), eq(assignments.articleId, sql`coalesce(${bySlug}, ${id})`));
  return (await ctx.store.one(assignments, where)) ?? notFound("topic or article", id);
}

export function assignmentOf(ctx: Context, articleId: string): Promise<Assignment | undefined> {
  return ctx.store.one(assignments, eq(assignments.articleId, articleId));
}

/** The revision that an assignment is about. Only for the stages after `write`. */
export async function currentOf(
  ctx: Context,
  row: Pick<Row, "id" | "articleId" | "revision">,
): Promise<{ id: string; revision: number; article: Article }> {
  const { articleId: id, revision } = row;
  if (id === null || revision === null) throw new Error(`${row.id} has no article yet`);
  return { id, revision, article: await articleAt(ctx, id, revision) };
}

export function articleStateAt(stage: Stage): ArticleRow["state"] {
  return gateOf(stage) ? "waiting" : stage === "scheduled" ? "scheduled" : "working";
}
