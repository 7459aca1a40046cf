import { and, eq, gt, inArray, isNotNull, isNull, ne, not, or } from "drizzle-orm";
import { contacts, organisations } from "../../d1/schema/directory.ts";
import { articles } from "../../d1/schema/editorial.ts";
import { trash } from "../../d1/schema/governance.ts";
import { interviews, mentions } from "../../d1/schema/interviews.ts";
import { among } from "../../d1/store.ts";
import type { Survivor } from "../../d1/swap.ts";
import type { Context, Write } from "../base/context.ts";

/** A person has been asked, has answered or has confirmed, so a restore leaves their interview as it is, with all that it needs. */
export function interviewSurvivors({ store }: Context): Survivor[] {
  const people = store.select(interviews, interviews.contactId);
  const isTheirs = or(
    inArray(organisations.id, store.select(interviews, interviews.organisationId)),
    inArray(organisations.id, store.select(contacts, contacts.organisationId, inArray(contacts.id, people))),
  );
  return [
    // One that was withdrawn since comes back to be withdrawn again, which clears away what else the backup has of it.
    { table: interviews, keeps: "rows", where: ne(interviews.stage, "withdrawn") },
    { table: interviews, keeps: "new rows" },
    { table: contacts, keeps: "new rows", where: inArray(contacts.id, people) },
    { table: organisations, keeps: "new rows", where: isTheirs },
    { table: trash, keeps: "new rows", where: and(eq(trash.kind, "contact"), inArray(trash.id, people)) },
    { table: mentions, keeps: "rows", where: isNull(mentions.tellAt) },
  ];
}

/** Articles and profiles do go back. An interview that was ahead of them takes its last steps again, and sends no mail twice. */
export function catchUpWithSite(ctx: Context, takenAt: Date): Write {
  const { store } = ctx;
  const again = { runId: null, dueAt: ctx.now() };
  const isGone = and(
    isNotNull(interviews.articleId),
    not(store.exists(articles, eq(articles.id, interviews.articleId))),
  );
  const wasOut = and(among(interviews.stage, ["listing", "live"]), gt(interviews.movedAt, takenAt));
  return [
    store.update(interviews, { ...again, stage: "publishing" }, wasOut),
    store.update(
      interviews,
      { ...again, stage: "confirmed", articleId: null },
      and(isGone, eq(interviews.stage, "publishing")),
    ),
  ];
}
