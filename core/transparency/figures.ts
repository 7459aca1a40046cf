import { and, eq, gte, inArray, isNotNull, not } from "drizzle-orm";
import { listings, organisations } from "../../d1/schema/directory.ts";
import { inboundMails, outboundMails } from "../../d1/schema/mail.ts";
import { totals } from "../../d1/schema/transparency.ts";
import type { Context } from "../base/context.ts";
import { after, DAY } from "../base/time.ts";
import type { PublicFigure } from "../governance/public-figures.ts";
import type { AgentStatus } from "../publish/system-format.ts";

/** A removed organisation keeps its record, so that no import lists it anew. */
const isRemoved = ({ store }: Context) =>
  inArray(organisations.id, store.select(listings, listings.id, eq(listings.state, "removed")));

export const organisationsFigure: PublicFigure = {
  name: "organisations",
  count: (ctx, since) => ctx.store.count(organisations, and(gte(organisations.addedAt, since), not(isRemoved(ctx)))),
  leftOut: (ctx) => ctx.store.count(organisations, isRemoved(ctx)),
};

export const outreachFigure: PublicFigure = {
  name: "outreach",
  count: ({ store }, since) =>
    store.count(
      outboundMails,
      and(eq(outboundMails.purpose, "outreach"), isNotNull(outboundMails.sentAt), gte(outboundMails.claimedAt, since)),
    ),
};

/** Mail from people, so neither bounces nor a second delivery. */
export const inboundFigure: PublicFigure = {
  name: "inbound",
  count: ({ store }, since) =>
    store.count(
      inboundMails,
      and(
        eq(inboundMails.kind, "human"),
        not(eq(inboundMails.state, "duplicate")),
        gte(inboundMails.receivedAt, since),
      ),
    ),
};

export async function agentStatus(ctx: Context): Promise<AgentStatus> {
  const now = ctx.now();
  const figures = ctx.parts("publicFigures");
  const [stored, recent, leftOut] = await Promise.all([
    ctx.store.all(totals),
    Promise.all(figures.map(async (figure) => [figure.name, await figure.count(ctx, after(now, -DAY))] as const)),
    Promise.all(figures.map(async (figure) => (await figure.leftOut?.(ctx)) ?? 0)),
  ]);
  const total = figures.map(
    ({ name }, n) => [name, (stored.find((row) => row.name === name)?.count ?? 0) - (leftOut[n] ?? 0)] as const,
  );
  return { generatedAt: now.toISOString(), last24Hours: Object.fromEntries(recent), total: Object.fromEntries(total) };
}
