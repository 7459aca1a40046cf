import { eq } from "drizzle-orm";
import { z } from "zod";
import { outbox } from "../../../../d1/schema/outbox.ts";
import { addressOf } from "../../../base/addresses.ts";
import type { Context, Write } from "../../../base/context.ts";
import { idOf } from "../../../base/ids.ts";
import { KILL_SWITCH } from "../../../base/switches.ts";
import { DAY } from "../../../base/time.ts";
import { type Effect, enqueue, outboxId } from "../../../outbox/effect.ts";
import { TAKEDOWN } from "../../queue.ts";
import { destinationOf, type HttpDestination } from "../destination.ts";
import { send, sentPage, setbackOf } from "./client.ts";

const draft = z.object({ path: z.string(), kind: z.string(), content: z.string() });
export type Draft = z.infer<typeof draft>;

const accepted = z.object({ url: z.url({ protocol: /^https$/ }) });

const pushDraft: Effect<Draft>["attempt"] = async (ctx, { path, kind, content }, row) => {
  const to = await destinationOf(ctx);
  const portable = ctx.parts("portables").find((one) => one.kind === kind);
  if (to.kind !== "http" || !portable) return { state: "failed", reason: "The target has changed." };
  if (await ctx.tombstones.has(TAKEDOWN, path)) return { state: "failed", reason: `${path} was taken down.` };
  const page = sentPage(addressOf(ctx.settings.site, path), await portable.render(ctx, content, to.siteUrl));
  const answer = await send(ctx, to, { action: "draft", version: row.createdAt.getTime(), page });
  const url = answer.status === 200 ? accepted.safeParse(answer.json).data?.url : undefined;
  return url ? { state: "done", result: url } : setbackOf(answer);
};

/** Shows a version on the site under a private address. It never touches what is live, and its version makes it safe to repeat. */
export const httpDraft: Effect<Draft> = {
  kind: "http-draft",
  payload: draft,
  lifetimeMs: DAY,
  switches: () => [KILL_SWITCH],
  attempt: pushDraft,
  recover: pushDraft,
};

const keyOf = (to: HttpDestination, { path, content }: Draft) => idOf("d", to.endpoint, path, content);

/** Queues a draft, once for each wording, if the target takes drafts. */
export async function queueDraft(ctx: Context, page: Draft): Promise<Write> {
  const to = await destinationOf(ctx);
  return to.kind === "http" && enqueue(ctx, httpDraft, keyOf(to, page), page);
}

/** Where the site shows this very wording, once it has been pushed. */
export async function draftUrl(ctx: Context, page: Draft): Promise<string | undefined> {
  const to = await destinationOf(ctx);
  const row =
    to.kind === "http" ? await ctx.store.one(outbox, eq(outbox.id, outboxId(httpDraft, keyOf(to, page)))) : undefined;
  return typeof row?.result === "string" ? row.result : undefined;
}
