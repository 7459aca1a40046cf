import { z } from "zod";
import type { Context } from "../../../base/context.ts";
import { hmacOf, signatureOf } from "../../../base/signatures.ts";
import { SECOND } from "../../../base/time.ts";
import type { Attempt } from "../../../outbox/effect.ts";
import type { HttpDestination } from "../destination.ts";
import type { PortablePage } from "../portable.ts";

const MAX_REPLY_BYTES = 2 ** 20;

type SentPage = Omit<PortablePage, "image"> & { path: string; image?: { url: string; alt: string } };

/** `version` is a time in milliseconds. The receiver keeps the highest for each path, so a late or repeated request changes nothing. */
export type Message =
  | { action: "draft"; version: number; page: SentPage }
  | { action: "release"; version: number; live: SentPage[]; toDraft: string[]; erase: string[] }
  | { action: "inventory"; paths: string[] };

interface Answer {
  status: number;
  text: string;
  /** Undefined unless the text is JSON. */
  json: unknown;
}

/** Each owner and endpoint has its own, so that no receiver can sign for another. */
export function receiverSecret({ ports, owner }: Context, { endpoint }: { endpoint: string }): string {
  return signatureOf(ports.config, `receiver ${owner} ${endpoint}`);
}

export function sentPage(path: string, { image, ...page }: PortablePage): SentPage {
  return { path, ...page, image: image && { url: image.url, alt: image.alt } };
}

async function answerOf(response: Response): Promise<Answer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body as ReadableStream<Uint8Array> | null) ?? []) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) break;
    chunks.push(chunk);
  }
  const text = Buffer.concat(chunks).toString();
  return { status: response.status, text, json: await new Response(text).json().catch(() => undefined) };
}

export function send(ctx: Context, to: HttpDestination, message: Message): Promise<Answer> {
  return sendSigned(ctx, to, message);
}

/** Sends one signed message. A redirect is not followed, since it could lead anywhere. */
export async function sendSigned(ctx: Context, to: { endpoint: string }, message: object): Promise<Answer> {
  const body = JSON.stringify(message);
  const timestamp = `${Math.floor(ctx.now().getTime() / SECOND)}`;
  const headers = {
    "content-type": "application/json",
    "user-agent": "Nightdesk",
    "nightdesk-timestamp": timestamp,
    "nightdesk-signature": `v1=${hmacOf(receiverSecret(ctx, to), `${timestamp}.${body}`)}`,
  };
  const signal = AbortSignal.timeout(30 * SECOND);
  return answerOf(await ctx.ports.fetch(to.endpoint, { method: "POST", headers, body, redirect: "manual", signal }));
}

/** What an answer means that is not the one hoped for. */
export function setbackOf({ status, text }: Answer): Attempt & { reason: string } {
  const reason = `The site answered ${status}: ${text.slice(0, 200).trim()}`;
  if (status === 429 || status >= 500) return { state: status === 429 ? "later" : "unknown", reason };
  return {
    state: "failed",
    reason: `${reason} Check the endpoint, the receiver's secret and the header that its edge sets.`,
  };
}

const inventory = z.object({ pages: z.array(z.object({ path: z.string(), version: z.number().default(0) })) });

/** Those of these paths that the site says are live, each with its version. A site that cannot say is an outage. */
export async function inventoryOf(ctx: Context, to: HttpDestination, paths: string[]): Promise<Map<string, number>> {
  if (paths.length === 0) return new Map();
  const answer = await send(ctx, to, { action: "inventory", paths });
  const pages = answer.status === 200 ? inventory.safeParse(answer.json).data?.pages : undefined;
  if (!pages) throw new Error(`The site's inventory could not be read. ${setbackOf(answer).reason}`);
  return new Map(pages.map(({ path, version }) => [path, version]));
}
