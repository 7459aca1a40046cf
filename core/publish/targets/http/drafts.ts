import { eq } from "drizzle-orm";
import { z } from "zod";
import { outbox } from "../../../../d1/schema/outbox.ts";
import type { Desk, Write } from "../../../desk/desk.ts";
import { idOf } from "../../../desk/ids.ts";
import { KILL_SWITCH } from "../../../desk/switches.ts";
import { DAY } from "../../../desk/time.ts";
import { type Effect, enqueue, outboxId } from "../../../outbox/effect.ts";
import { TAKEDOWN } from "../../queue.ts";
import { destinationOf, type HttpDestination } from "../destination.ts";
import { send, sentPage, setbackOf } from "./client.ts";

const draft = z.object({ path: z.string(), kind: z.string(), content: z.string() });
export type Draft = z.infer<typeof draft>;

const accepted = z.object({ url: z.url({ protocol: /^https$/ }) });

const pushDraft: Effect<Draft>["attempt"] = async (desk, { path, kind, content }, row) => {
  const to = await destinationOf(desk);
  const portable = desk.parts("portables").find((one) => one.kind === kind);
  if (to.kind !== "http" || !portable) return { state: "failed", reason: "The target has changed." };
  if (await desk.tombstones.has(TAKEDOWN, path)) return { state: "failed", reason: `${path} was taken down.` };
  const page = sentPage(path, await portable.render(desk, content, to.siteUrl));
  const answer = await send(desk, to, { action: "draft", version: row.createdAt.getTime(), page });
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
export async function queueDraft(desk: Desk, page: Draft): Promise<Write> {
  const to = await destinationOf(desk);
  return to.kind === "http" && enqueue(desk, httpDraft, keyOf(to, page), page);
}

/** Where the site shows this very wording, once it has been pushed. */
export async function draftUrl(desk: Desk, page: Draft): Promise<string | undefined> {
  const to = await destinationOf(desk);
  const row =
    to.kind === "http" ? await desk.store.one(outbox, eq(outbox.id, outboxId(httpDraft, keyOf(to, page)))) : undefined;
  return typeof row?.result === "string" ? row.result : undefined;
}
