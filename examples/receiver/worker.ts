import { type Message, store } from "./store.ts";
import { listView, pageView } from "./views.ts";

export interface Env {
  DB: D1Database;
  /** The value of the `x-edge-secret` header, which a Transform Rule on your domain sets on every request. */
  EDGE_SECRET: string;
  /** From the Releases page of Nightdesk's cockpit. */
  NIGHTDESK_SECRET: string;
}

const TOLERANCE_SECONDS = 300;
const MAX_BODY_BYTES = 16 * 2 ** 20;
// Only a path that once held a page has a row, so no other request reads the whole table.
const MOVED_TO = `select pages.path from pages as former cross join pages cross join json_each(pages.live, '$.formerPaths')
  where former.path = ?1 and value = ?1`;

const bytesOf = (text: string) => new TextEncoder().encode(text);
const notFound = () => new Response("Not Found", { status: 404 });

function same(given: string | null, expected: string): boolean {
  const [a, b] = [bytesOf(given ?? ""), bytesOf(expected)];
  return b.length > 0 && a.length === b.length && crypto.subtle.timingSafeEqual(a, b);
}

async function isSigned({ headers }: Request, body: string, secret: string, now: number): Promise<boolean> {
  const timestamp = headers.get("nightdesk-timestamp");
  if (!secret || !(Math.abs(now / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS)) return false;
  const key = await crypto.subtle.importKey("raw", bytesOf(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytesOf(`${timestamp}.${body}`)));
  return same(headers.get("nightdesk-signature"), `v1=${signature.toHex()}`);
}

async function receive(request: Request, env: Env, now: number): Promise<Response> {
  if (!(Number(request.headers.get("content-length") ?? Infinity) <= MAX_BODY_BYTES))
    return new Response("The body is too large, or its length is not stated.", { status: 413 });
  const body = await request.text();
  if (!(await isSigned(request, body, env.NIGHTDESK_SECRET, now)))
    return new Response("The signature is wrong or too old.", { status: 401 });
  return store(env.DB, JSON.parse(body) as Message, new URL(request.url).origin);
}

/** A whole small site: it takes Nightdesk's messages at `/nightdesk`, and serves what they brought. */
export async function handle(request: Request, env: Env, now: number): Promise<Response> {
  if (!same(request.headers.get("x-edge-secret"), env.EDGE_SECRET ?? "")) return notFound();
  const { pathname } = new URL(request.url);
  if (request.method === "POST") return pathname === "/nightdesk" ? receive(request, env, now) : notFound();
  if (pathname === "/") return listView(env.DB);
  const draftKey = /^\/drafts\/(\w+)$/.exec(pathname)?.[1];
  const query = draftKey
    ? env.DB.prepare("select draft as page from pages where draft_key = ?").bind(draftKey)
    : env.DB.prepare("select live as page from pages where path = ?").bind(pathname);
  const page = await query.first<string | null>("page");
  if (page) return pageView(JSON.parse(page), Boolean(draftKey));
  const location = await env.DB.prepare(MOVED_TO).bind(pathname).first<string>("path");
  return location ? new Response(null, { status: 301, headers: { location } }) : notFound();
}

export default { fetch: (request, env) => handle(request, env, Date.now()) } satisfies ExportedHandler<Env>;
