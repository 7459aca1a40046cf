import { z } from "zod";
import { hasRole } from "../../base/actor.ts";
import type { Context } from "../../base/context.ts";
import { SETTINGS_PATH } from "../../base/settings/settings.ts";
import { parseYaml } from "../../base/yaml-document.ts";

const withTopic = z.object({ notifications: z.object({ ntfy: z.object({ topic: z.string().regex(/^[\w-]+$/) }) }) });
/** Also finds one in a comment, or in a file that cannot be read. A desk's gate has the same name. */
const WRITTEN_TOPIC = /\btopic["']?\s*:\s*["']?(?!(?:true|false)\b)([\w-]+)/g;

/** Whoever knows the ntfy topic can read every alert and forge one, so a viewer does not see it. */
export function hidesSecrets({ actor }: Context, path: string): boolean {
  return path === SETTINGS_PATH && "role" in actor && !hasRole(actor, "editor");
}

/** A document's text as this actor may read it. */
export function readableBody(ctx: Context, path: string, body: string): string {
  if (!hidesSecrets(ctx, path)) return body;
  const topics = new Set([...body.matchAll(WRITTEN_TOPIC)].map(([, topic]) => topic));
  topics.add(withTopic.safeParse(parseYaml(body).data).data?.notifications.ntfy.topic);
  return body.replace(/[\w-]+/g, (word) => (topics.has(word) ? "hidden-from-viewers" : word));
}
