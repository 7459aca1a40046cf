import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { PROPOSAL_KINDS, type Proposal } from "../../d1/schema/proposals.ts";
import { pages } from "../../d1/schema/publish.ts";
import type { Run } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import { pathsBehind } from "../base/addresses.ts";
import type { Context, Write } from "../base/context.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import { directoryRefusal, findListing } from "../directory/profiles/publish.ts";
import { findArticle } from "../editorial/articles.ts";
import { targetOf } from "../editorial/format/link-targets.ts";
import { raise } from "../governance/approvals/approval.ts";
import { HOPELESS_CODES } from "../model/ask.ts";
import { addressingOf, siteUrlOf } from "../publish/inventory.ts";
import { operatorNotes } from "../runs/playbooks/brief.ts";
import type { Ask, Routine } from "../runs/playbooks/routine.ts";
import { type Made, runStage } from "../work/driver.ts";
import { hasStuckStages, retryStuck } from "../work/stuck.ts";
import { type Plan, plan, proposalApproval } from "./plan.ts";
import { moveProposal, proposalFlow } from "./proposals.ts";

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
  const where = and(among(pages.path, pathsBehind(await addressingOf(ctx), target.path)), eq(pages.state, "live"));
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

async function readProposal(ctx: Context, run: Run, row: Proposal, ask: Ask): Promise<Made<Proposal> | Refusal> {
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
    if (!HOPELESS_CODES.includes(read.code)) return read;
    const unread = { kind: null, reason: `The model could not read it (${read.code}).` };
    return {
      summary: `${unread.reason} A person has it.`,
      handIn: (fresh) => putToPerson(ctx, run, fresh, unread, byHand(page)),
    };
  }
  const { decision } = read;
  const reason = read.reason.slice(0, 1000).toWellFormed();
  return {
    summary: `Read ${row.id} as a ${decision}.`,
    handIn: (fresh) =>
      decision === "refusal"
        ? moveProposal(ctx, fresh, { state: "refused", reason })
        : putToPerson(ctx, run, fresh, { kind: decision, reason }, planOf(read, page)),
  };
}

/** One run reads one proposal, and sees nothing else but what is public. */
export const proposalsRoutine: Routine = {
  name: "new-proposals",
  summary: "Each proposal that has come through the public form.",
  reach: "none",
  hasWork: (ctx) => hasStuckStages(ctx, proposalFlow),
  run: (ctx, run, ask) =>
    run.subject
      ? runStage<Proposal>(ctx, proposalFlow, run, (row) => readProposal(ctx, run, row, ask))
      : retryStuck(ctx, proposalFlow, run),
};
