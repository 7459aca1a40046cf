// A mention and the request after an interview can wait for days, and the page that they point at can go meanwhile.
import { eq } from "drizzle-orm";
import { interviews, mentions } from "../../d1/schema/interviews.ts";
import { MENTION_MAIL, type OutboundMail } from "../../d1/schema/mail.ts";
import type { Context, Write } from "../base/context.ts";
import { refused } from "../base/refusal.ts";
import { findListing } from "../directory/profiles/publish.ts";
import { livePage } from "../editorial/takedown.ts";
import { recallByKeys } from "../mail/outbound/drafts.ts";
import { mailIdOf } from "../mail/outbound/send.ts";
import { findThread } from "../mail/threads.ts";
import { findInterview } from "./interviews.ts";
import { mailKey } from "./letters.ts";
import { articleIdIn, liveArticle, mentionKey } from "./mentions/mentions.ts";
import { LINK_REQUEST } from "./stages/go-live.ts";

const ARTICLE_GONE = "The article that it links to has left the site.";
const PROFILE_GONE = "The profile that it links to has left the site.";

async function goneFromRequest(ctx: Context, mail: OutboundMail, interviewId: string): Promise<string | undefined> {
  const row = await findInterview(ctx, interviewId);
  if (refused(row) || mail.id !== mailIdOf(ctx, mailKey(row, LINK_REQUEST))) return undefined;
  if (!(await liveArticle(ctx, row.articleId ?? ""))) return ARTICLE_GONE;
  const profile = (await findListing(ctx, row.organisationId))?.path;
  if (!profile || !mail.text.includes(profile)) return undefined;
  return ctx.settings.directory.enabled && (await livePage(ctx, profile)) ? undefined : PROFILE_GONE;
}

/** For the mail's gate, which also meets what went by a rollback, an erasure or a removal. */
export async function linksToGonePage(ctx: Context, mail: OutboundMail): Promise<string | undefined> {
  if (mail.purpose !== "interview" && mail.purpose !== MENTION_MAIL) return undefined;
  const about = (await findThread(ctx, mail.threadId))?.about ?? "";
  if (mail.purpose === "interview") return goneFromRequest(ctx, mail, about);
  const articleId = articleIdIn(about);
  return articleId && !(await liveArticle(ctx, articleId)) ? ARTICLE_GONE : undefined;
}

export async function recallMailAbout(ctx: Context, articleId: string): Promise<Write> {
  const [named, interviewed] = await Promise.all([
    ctx.store.all(mentions, { where: eq(mentions.articleId, articleId) }),
    ctx.store.all(interviews, { where: eq(interviews.articleId, articleId) }),
  ]);
  return recallByKeys(ctx, [...named.map(mentionKey), ...interviewed.map((row) => mailKey(row, LINK_REQUEST))]);
}
