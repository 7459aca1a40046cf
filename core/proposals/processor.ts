import { and, eq, not } from "drizzle-orm";
import { z } from "zod";
import { PROPOSAL_KINDS, type Proposal, proposals } from "../../d1/schema/proposals.ts";
import { pages } from "../../d1/schema/publish.ts";
import type { Run } from "../../d1/schema/runs.ts";
import type { Context, Write } from "../base/context.ts";
import { refused } from "../base/refusal.ts";
import { directoryRefusal, findListing } from "../directory/profiles/publish.ts";
import { findArticle } from "../editorial/articles.ts";
import { targetOf } from "../editorial/format/link-targets.ts";
import { raise } from "../governance/approvals/approval.ts";
import { HOPELESS_CODES } from "../model/ask.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import { operatorNotes } from "../runs/playbooks/brief.ts";
import type { Ask, Routine } from "../runs/playbooks/routine.ts";
import { inHand, queueRun } from "../runs/queue-run.ts";
import { IDLE, type Outcome, refusedOutcome } from "../runs/task.ts";
import { type Plan, plan, proposalApproval } from "./plan.ts";
import { findProposal, moveProposal } from "./proposals.ts";

const SWEEP_BATCH = 100;

const textOrNone = z.string().nullable();

const proposalReading = z.object({
  decision: z.enum([...PROPOSAL_KINDS, "refusal"]),
  reason: z.string().describe("One or two sentences for the publisher, in English"),
  topic: z.object({ title: z.string(), angle: z.string() }).nullable(),
  profile: z
    .object({
      name: textOrNone,
      website: textOrNone,
      category: textOrNone,
      city: textOrNone,
      description: textOrNone,
      text: textOrNone,
    })
    .nullable()
    .describe("A new profile, or the fields to change in the one under `page`. Null leaves a field as it is"),
});
export type ProposalReading = z.infer<typeof proposalReading>;

interface About {
  about: "article" | "profile";
  subject: string;
  shown: object;
}

/** The live page that the proposal's address names. Code finds it, so the model cannot aim a correction at another. */
async function pageAbout(ctx: Context, url: string | null): Promise<About | undefined> {
  const target = targetOf(url?.replace(/^(?=[\w-]+\.)/, "https://") ?? "", await siteUrlOf(ctx));
  if (target.kind !== "internal") return undefined;
  const where = and(eq(pages.path, target.path), eq(pages.state, "live"));
  const [page] = await ctx.store.pick(pages, { subject: pages.subject }, { where, limit: 1 });
  if (!page) return undefined;
  const listing = await findListing(ctx, page.subject);
  if (listing) {
    const { name, website, category, city, description, text } = listing.page;
    return { about: "profile", subject: listing.id, shown: { name, website, category, city, description, text } };
  }
  const article = await findArticle(ctx, page.subject);
  return refused(article) ? undefined : { about: "article", subject: article.id, shown: { title: article.title } };
}

/** What the reading amounts to. Whatever does not fit a plan is left to a person. */
function planOf({ decision, topic, profile }: ProposalReading, page: About | undefined): Plan {
  const given = Object.fromEntries(Object.entries(profile ?? {}).filter(([, value]) => value));
  const { text: _, ...basic } = given;
  const correctable = page?.about === "profile" && Object.keys(given).length > 0;
  const wanted = {
    topic: { does: "add-topic", fields: { ...topic, desk: "studies" } },
    profile: { does: "add-profile", fields: basic },
    correction: correctable && { does: "correct-profile", subject: page.subject, fields: given },
    refusal: undefined,
  }[decision];
  return plan.safeParse(wanted).data ?? byHand(page);
}

const byHand = (page?: About): Plan => ({
  does: "by-hand",
  subject: page?.subject ?? null,
  about: page?.about ?? null,
});

function putToPerson(
  ctx: Context,
  run: Run,
  row: Proposal,
  found: Pick<Proposal, "kind"> & { reason: string },
  planned: Plan,
): Write {
  const { id, text, url } = row;
  const payload = { id, text, url, reason: found.reason, plan: planned };
  return [
    moveProposal(ctx, row, { state: "waiting", ...found }),
    raise(ctx, proposalApproval, {
      subject: id,
      title: `A reader proposes a ${found.kind ?? "change"}`,
      payload,
      task: run.task,
    }),
  ];
}

async function processOne(ctx: Context, run: Run, id: string, ask: Ask): Promise<Outcome> {
  const row = await findProposal(ctx, id);
  if (refused(row) || row.state !== "new") return IDLE;
  const page = await pageAbout(ctx, row.url);
  const { site, language } = ctx.settings;
  const categories = site.categories.map(({ name }) => name);
  const publication = {
    name: site.name,
    tagline: site.tagline,
    language,
    categories,
    hasDirectory: !(await directoryRefusal(ctx)),
  };
  const question = {
    publication,
    page: page ? { kind: page.about, ...page.shown } : null,
    proposal: { text: row.text, url: row.url },
    notesFromTheOperator: await operatorNotes(ctx, run.task),
  };
  const read = await ask(JSON.stringify(question, null, 1), proposalReading);
  if (refused(read)) {
    const unread = { kind: null, reason: `The model could not read it (${read.code}).` };
    if (HOPELESS_CODES.includes(read.code)) await ctx.commit(putToPerson(ctx, run, row, unread, byHand(page)));
    return refusedOutcome(ctx, read);
  }
  const reason = read.reason.slice(0, 1000).toWellFormed();
  const no = await ctx.commit(
    read.decision === "refusal"
      ? moveProposal(ctx, row, { state: "refused", reason })
      : putToPerson(ctx, run, row, { kind: read.decision, reason }, planOf(read, page)),
  );
  if (no) return no.code === "TAKEN" ? IDLE : refusedOutcome(ctx, no, true);
  return { state: "done", summary: `Read ${id} as a ${read.decision}.` };
}

const leftBehind = (ctx: Context) => and(eq(proposals.state, "new"), not(inHand(ctx, proposals.id)));

/** Gives each proposal whose run has failed a new one. */
async function takeUpLeft(ctx: Context, run: Run): Promise<Outcome> {
  const left = await ctx.store.pick(proposals, { id: proposals.id }, { where: leftBehind(ctx), limit: SWEEP_BATCH });
  if (left.length === 0) return IDLE;
  const writes = left.map(({ id }) => queueRun(ctx, run.task, `${id}-${run.seq}`, { subject: id }));
  return { state: "done", summary: `Proposals taken up again: ${left.length}.`, writes };
}

/** One run reads one proposal, and sees nothing else but what is public. */
export const proposalsRoutine: Routine = {
  name: "new-proposals",
  summary: "Each proposal that has come through the public form.",
  reach: "none",
  hasWork: (ctx) => [ctx.store.exists(proposals, leftBehind(ctx))],
  run: (ctx, run, ask) => (run.subject ? processOne(ctx, run, run.subject, ask) : takeUpLeft(ctx, run)),
};
