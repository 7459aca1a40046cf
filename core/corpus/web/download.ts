import type { Ports } from "../../base/ports.ts";
import { messageOf, type Refusal, refusal, refused } from "../../base/refusal.ts";
import { SECOND } from "../../base/time.ts";
import { publicUrl } from "./public-address.ts";

export const ROBOT_NAME = "Nightdesk";
export const MAX_DOWNLOAD_BYTES = 10 * 2 ** 20;
const MAX_REDIRECTS = 5;
const TIMEOUT_MS = 20 * SECOND;

export interface Download {
  /** After redirects. */
  url: string;
  contentType: string | undefined;
  bytes: Uint8Array;
}

/** Why an address must not be requested; asked before every hop. */
type Permit = (url: URL) => Promise<Refusal | undefined>;

async function bytesOf(response: Response, url: URL): Promise<Uint8Array | Refusal> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body as ReadableStream<Uint8Array> | null) ?? []) {
    size += chunk.length;
    if (size > MAX_DOWNLOAD_BYTES)
      return refusal("TOO_LARGE", `${url.href} is over the limit of ${MAX_DOWNLOAD_BYTES / 2 ** 20} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** One request: the file, or the address to which it redirects. */
async function request(fetch: Ports["fetch"], url: URL, signal: AbortSignal): Promise<Download | URL | Refusal> {
  const response = await fetch(url.href, {
    redirect: "manual",
    headers: { "user-agent": `${ROBOT_NAME}/1.0` },
    signal,
  });
  if (response.ok) {
    const bytes = await bytesOf(response, url);
    return refused(bytes)
      ? bytes
      : { url: url.href, contentType: response.headers.get("content-type") ?? undefined, bytes };
  }
  await response.body?.cancel();
  const location = response.status < 400 && response.headers.get("location");
  return location
    ? publicUrl(location, url)
    : refusal("HTTP_ERROR", `${url.href} answered ${response.status}.`, response.status);
}

/** Whether a download was refused for a reason that may pass. */
export function isOutage({ code, details }: Refusal): boolean {
  return (
    code === "UNREACHABLE" ||
    code === "ROBOTS_UNREADABLE" ||
    (code === "HTTP_ERROR" && (Number(details) >= 500 || details === 408 || details === 429))
  );
}

/** Fetches from the public web, within limits on size, time and redirects. A fault of `permit` is ours and not the site's, so it throws. */
export async function download(fetch: Ports["fetch"], address: string, permit?: Permit): Promise<Download | Refusal> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const unreachable = (error: unknown) => refusal("UNREACHABLE", `${address} could not be read: ${messageOf(error)}`);
  let next: Download | URL | Refusal = publicUrl(address);
  for (let hop = 0; next instanceof URL; hop++) {
    if (hop > MAX_REDIRECTS)
      return refusal("TOO_MANY_REDIRECTS", `${address} redirects more than ${MAX_REDIRECTS} times.`);
    next = (await permit?.(next)) ?? (await request(fetch, next, signal).catch(unreachable));
  }
  return next;
}
