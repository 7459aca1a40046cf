import { and, eq, gt, isNull, lt, sql } from "drizzle-orm";
import { z } from "zod";
import { type ArticleRow, articles } from "../../../d1/schema/editorial.ts";
import { approvals } from "../../../d1/schema/governance.ts";
import { rarely } from "../../../d1/store.ts";
import type { Context, Unconditional, Write } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { after, DAY } from "../../base/time.ts";
import { type ApprovalKind, raise, voidApproval } from "../../governance/approvals/approval.ts";
import { siteUrlOf } from "../../publish/inventory.ts";
import { IDLE, refusedOutcome, type Task } from "../../runs/task.ts";
import { articleAt, findArticle } from "../articles.ts";
import { splitClaims } from "../claims/split.ts";
import { type Article, articlePath } from "../format/article-file.ts";
import { internalTargets } from "../guards/links.ts";
import { reword } from "../pipeline/recheck.ts";
import { withLinkTo } from "./anchors.ts";
import { articlesOn, indexArticles, subjectsOf } from "./matching.ts";

const LINKS_PER_OFFER = 3;
const OLDER_READ = 8;
const ARTICLES_PER_RUN = 30;
/** An article that is older is no longer offered. */
const NEW_FOR_MS = 30 * DAY;

const offer = z.object({
  id: z.string(),
  title: z.string(),
  keyword: z.string(),
  path: z.string(),
  links: z.array(z.object({ id: z.string(), title: z.string(), words: z.string(), sentence: z.string() })),
});
type Offer = z.infer<typeof offer>;

async function linked(ctx: Context, body: string, newer: Omit<Offer, "links">): Promise<ReturnType<typeof withLinkTo>> {
  return internalTargets(body, await siteUrlOf(ctx)).includes(newer.path) ? undefined : withLinkTo(body, newer);
}

function sentenceWith(article: Article, words: string): string {
  return splitClaims(article).find(({ place, text }) => place === "body" && text.includes(words))?.text ?? words;
}

export const linkOffer: ApprovalKind<Offer> = {
  kind: "links",
  label: "Links to newer articles",
  role: "editor",
  payload: offer,
  show: async (_ctx, { id, title, links }) => ({
    blocks: [
      { type: "link", label: "The newer article", text: title, page: `articles/${id}` },
      {
        type: "list",
        label: "Older articles that would link to it",
        items: links.map((link) => ({ text: link.title, note: `On “${link.words}”, in: ${link.sentence}` })),
      },
      { type: "text", label: "If you approve", text: "The links go live. No word of these articles changes." },
    ],
  }),
  async approve(ctx, { links, ...newer }) {
    const writes: Write[] = [];
    for (const { id, words } of links) {
      const row = await findArticle(ctx, id);
      // One that has left the site, or no longer has the words that were shown, does without.
      if (refused(row) || !row.publishedAt || ["draft", "down"].includes(row.state)) continue;
      const made = await reword(ctx, id, `Linked to ${newer.path}`, async (_ctx, _article, body) => {
        const link = await linked(ctx, body, newer);
        return link?.words === words ? link.body : body;
      });
      if (refused(made)) return refusal(made.code, `"${row.title}": ${made.message}`);
      if (made) writes.push(made);
    }
    return writes.length > 0 ? writes : refusal("CHANGED", "These articles have changed meanwhile. Reject this.");
  },
  reject: async () => [],
};

export function withdrawOffer(ctx: Context, articleId: string): Unconditional {
  return voidApproval(ctx, linkOffer, articleId);
}

async function offerFor(ctx: Context, row: ArticleRow): Promise<Offer> {
  const newer = { id: row.id, title: row.title, keyword: row.keyword, path: articlePath(row.slug) };
  const [subject] = await subjectsOf(ctx, [row]);
  const isOlder = and(eq(articles.state, "live"), lt(articles.publishedAt, row.publishedAt ?? ctx.now()));
  const links: Offer["links"] = [];
  for (const { id, title, revision } of (subject ? await articlesOn(ctx, subject, isOlder) : []).slice(0, OLDER_READ)) {
    const article = await articleAt(ctx, id, revision);
    const link = await linked(ctx, article.body, newer);
    if (link) links.push({ id, title, words: link.words, sentence: sentenceWith(article, link.words) });
    if (links.length === LINKS_PER_OFFER) break;
  }
  return { ...newer, links };
}

function isUnoffered(ctx: Context) {
  const isNew = rarely(gt(articles.publishedAt, after(ctx.now(), -NEW_FOR_MS)));
  return and(isNew, eq(sql`+${articles.state}`, "live"), eq(articles.linksOffered, false));
}

export const linkOffers: Task = {
  name: "link-offers",
  summary: {
    en: "Offers the editor links from older articles to a new one on the same subject.",
    de: "Schlägt der Redaktion Links von älteren Artikeln auf einen neuen zum selben Thema vor.",
  },
  schedule: "40 5 * * *",
  limits: { minutes: 5, runsPerHour: 60, concurrency: 1, cost: 0 },
  hasWork: (ctx) => [ctx.store.exists(articles, isUnoffered(ctx))],
  async execute(ctx) {
    const open = await ctx.store.count(approvals, and(eq(approvals.kind, linkOffer.kind), isNull(approvals.decidedAt)));
    const room = ctx.settings.updates.linkOffers - open;
    const selection = { where: isUnoffered(ctx), orderBy: articles.publishedAt, limit: ARTICLES_PER_RUN };
    const fresh = room > 0 ? await ctx.store.all(articles, selection) : [];
    if (fresh.length === 0 || !(await indexArticles(ctx))) return IDLE;
    let offered = 0;
    for (const row of fresh) {
      const payload = await offerFor(ctx, row);
      const proposal = {
        id: idOf("ap", linkOffer.kind, row.id),
        subject: row.id,
        title: `Links to "${row.title}"`,
        payload,
      };
      const no = await ctx.commit(
        ctx.store.update(articles, { linksOffered: true }, eq(articles.id, row.id)),
        payload.links.length > 0 && raise(ctx, linkOffer, proposal),
      );
      if (no) return refusedOutcome(ctx, no);
      offered += Number(payload.links.length > 0);
      if (offered === room) break;
    }
    return offered > 0 ? { state: "done", summary: `New articles to which older ones could link: ${offered}.` } : IDLE;
  },
};
