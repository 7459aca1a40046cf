import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { isRequeued } from "../../d1/requeue.ts";
import { outbox } from "../../d1/schema/outbox.ts";
import type { Page } from "../../d1/schema/publish.ts";
import { addressOf } from "../base/addresses.ts";
import type { Context, Write } from "../base/context.ts";
import { operation } from "../base/operation.ts";
import { refusal, refused } from "../base/refusal.ts";
import { KILL_SWITCH } from "../base/switches.ts";
import { DAY } from "../base/time.ts";
import { publicUrl } from "../corpus/web/public-address.ts";
import { ARTICLE } from "../editorial/articles.ts";
import { readArticle } from "../editorial/format/article-file.ts";
import { HERO_WIDTHS, imageName } from "../editorial/format/hero-sizes.ts";
import { withMarks } from "../editorial/format/overruled.ts";
import { livePage } from "../editorial/takedown.ts";
import { type Effect, enqueue, outboxId } from "../outbox/effect.ts";
import { siteOf } from "../publish/inventory.ts";
import { receiverSecret, sendSigned, setbackOf } from "../publish/targets/http/client.ts";

const GONE = "The article left the site before it was announced.";

/** Social tools do not deduplicate, so a request whose answer was lost is not repeated. */
export const announcement: Effect<{ path: string }> = {
  kind: "announcement",
  payload: z.object({ path: z.string() }),
  lifetimeMs: 3 * DAY,
  switches: () => [KILL_SWITCH, "social"],
  async attempt(ctx, { path }, row) {
    const endpoint = ctx.settings.announcements.webhook;
    if (!endpoint) return { state: "failed", reason: "announcements.webhook is no longer set." };
    const address = publicUrl(endpoint);
    if (refused(address)) return { state: "failed", reason: `announcements.webhook: ${address.message}` };
    const article = readArticle((await livePage(ctx, path))?.content ?? "");
    if (refused(article)) return { state: "failed", reason: GONE };

    const { url, name, imagesUrl, rehearsal } = await siteOf(ctx);
    const { title, description, category, keyword, language, published, image } = withMarks(article.meta);
    const answer = await sendSigned(
      ctx,
      { endpoint },
      {
        id: row.id,
        event: "article.live",
        site: { name, url, rehearsal },
        article: {
          url: url + addressOf(ctx.settings.site, path),
          title,
          description,
          category,
          keyword,
          language,
          published,
          image:
            image && imagesUrl ? { url: `${imagesUrl}/${imageName(image.id, HERO_WIDTHS[0])}`, alt: image.alt } : null,
        },
      },
    );
    if (answer.status >= 200 && answer.status < 300) return { state: "done" };
    return {
      ...setbackOf(answer),
      reason: `The webhook answered ${answer.status}. Check announcements.webhook and its secret.`,
    };
  },
};

/** Once for each article, when it is first served. An edit, a rollback, a restore or a new target is no news. */
export function announce(ctx: Context, page: Page): Write {
  const { kind, path, subject, content } = page;
  if (kind !== ARTICLE.kind || isRequeued(page) || !ctx.settings.announcements.webhook) return undefined;
  const article = readArticle(content ?? "");
  return !refused(article) && !article.meta.updated && enqueue(ctx, announcement, subject, { path });
}

export function recallAnnouncement(ctx: Context, articleId: string): Write {
  return ctx.store.delete(outbox, and(eq(outbox.id, outboxId(announcement, articleId)), eq(outbox.state, "pending")));
}

export const showAnnouncementSecret = operation({
  name: "announcement_secret",
  summary: "Show the secret with which the announcements' receiver checks signatures.",
  callers: ["operator"],
  role: "admin",
  reads: true,
  personAt: () => "announcements",
  input: z.object({}),
  output: z.object({ secret: z.string() }),
  async run(ctx) {
    const endpoint = ctx.settings.announcements.webhook;
    if (!endpoint) return refusal("NO_WEBHOOK", "There is no webhook. Set announcements.webhook in the settings.");
    return { secret: receiverSecret(ctx, { endpoint }) };
  },
});
