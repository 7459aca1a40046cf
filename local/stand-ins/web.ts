import mime from "mime";
import { connectionLost, Faults, untilAborted } from "./faults.ts";

type Body = string | Uint8Array;
type Answer = { status?: number; headers?: Record<string, string>; body?: Body };

/** A body alone is served with status 200 and the content type of the URL's extension, or as HTML. */
type WebResource = Body | Answer | ((request: Request) => Response | Promise<Response>);

type WebFault = "server-error" | "unreachable" | "hang";

export type WebStandIn = {
  fetch(request: Request): Promise<Response>;
  set(url: string, resource: WebResource): void;
  has(host: string): boolean;
  requests: { method: string; url: string; headers: Record<string, string> }[];
  faults: Faults<WebFault>;
};

/** The public web, holding only what is set. Other paths of a known host give 404; an unknown host cannot be reached. */
export function webStandIn(): WebStandIn {
  const resources = new Map<string, WebResource>();
  const hosts = new Set<string>();
  const requests: WebStandIn["requests"] = [];
  const faults = new Faults<WebFault>();

  function set(address: string, resource: WebResource): void {
    const url = new URL(address);
    hosts.add(url.host).add(url.hostname);
    resources.set(withoutFragment(url), resource);
  }

  async function fetch(request: Request): Promise<Response> {
    const url = new URL(request.url);
    requests.push({ method: request.method, url: request.url, headers: Object.fromEntries(request.headers) });
    if (!hosts.has(url.host)) throw new Error(`No such host: ${url.host}`);

    const fault = faults.take(request);
    if (fault === "unreachable") throw connectionLost();
    if (fault === "hang") return untilAborted(request.signal);
    if (fault === "server-error") return new Response("Service Unavailable", { status: 503 });

    const resource = resources.get(withoutFragment(url));
    if (resource === undefined) return new Response("Not Found", { status: 404 });
    if (typeof resource === "function") return resource(request);
    return respond(url, typeof resource === "string" || resource instanceof Uint8Array ? { body: resource } : resource);
  }

  return { fetch, set, has: (host) => hosts.has(host), requests, faults };
}

function withoutFragment(url: URL): string {
  return url.origin + url.pathname + url.search;
}

function respond(url: URL, { status = 200, body, ...answer }: Answer): Response {
  const headers = new Headers(answer.headers);
  // Bytes go out with no charset, so that a page's own declaration counts.
  const charset = typeof body === "string" ? "; charset=utf-8" : "";
  if (!headers.has("content-type")) headers.set("content-type", (mime.getType(url.pathname) ?? "text/html") + charset);
  return new Response(body ?? null, { status, headers });
}
