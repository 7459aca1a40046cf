import { Response as UpgradeResponse, WebSocketPair } from "miniflare";
import type { Handler } from "../runtime.ts";

/** A host's build of one commit. */
export interface HostedBuild {
  /** Vercel's project id, or Netlify's site id. */
  project: string;
  sha: string;
  failed: boolean;
  log: string[];
}

interface BuildHostsStandIn {
  /** Oldest first. Both hosts answer from this list. */
  builds: HostedBuild[];
  vercel: Handler;
  netlify: Handler;
  netlifyLogs: Handler;
}

const FAILED = 'Command "npm run build" exited with 1';

/** Vercel's and Netlify's lists of deployments, and their build logs. */
export function buildHostsStandIn(tokens: { vercel: string; netlify: string }): BuildHostsStandIn {
  const builds: HostedBuild[] = [];
  const newestFirst = (project: string | null | undefined) =>
    builds.filter((build) => build.project === project).reverse();

  async function vercel({ url, headers }: Request): Promise<Response> {
    const { pathname, searchParams: query } = new URL(url);
    const no = (status: number, code: string) => Response.json({ error: { code, message: code } }, { status });
    if (headers.get("authorization") !== `Bearer ${tokens.vercel}`) return no(403, "forbidden");
    const limit = Number(query.get("limit") ?? 20);
    if (pathname === "/v7/deployments") {
      const found = newestFirst(query.get("projectId")).filter(({ sha }) => sha === (query.get("sha") ?? sha));
      const deployments = found.slice(0, limit).map(({ sha, failed }) => ({
        uid: `dpl_${sha}`,
        state: failed ? "ERROR" : "READY",
        errorMessage: failed ? FAILED : undefined,
      }));
      return Response.json({ deployments, pagination: { count: deployments.length, next: null, prev: null } });
    }
    const build = builds.find(({ sha }) => pathname === `/v3/deployments/dpl_${sha}/events`);
    if (!build) return no(404, "not_found");
    const events = build.log.map((text, created) => ({ type: "stdout", created, text }));
    return Response.json((query.get("direction") === "backward" ? events.reverse() : events).slice(0, limit));
  }

  async function netlify({ url, headers }: Request): Promise<Response> {
    const no = (code: number, message: string) => Response.json({ code, message }, { status: code });
    if (headers.get("authorization") !== `Bearer ${tokens.netlify}`) return no(401, "Access Denied");
    const site = /^\/api\/v1\/sites\/([^/]+)\/deploys$/.exec(new URL(url).pathname)?.[1];
    if (!site) return no(404, "Not Found");
    return Response.json(
      newestFirst(site).map(({ sha, failed }) => ({
        id: sha.slice(0, 24),
        site_id: site,
        commit_ref: sha,
        state: failed ? "error" : "ready",
        error_message: failed ? FAILED : null,
      })),
    );
  }

  async function netlifyLogs({ url, headers }: Request): Promise<Response> {
    if (new URL(url).pathname !== "/build/logs" || headers.get("upgrade") !== "websocket")
      return new Response(null, { status: 426 });
    const { 0: client, 1: server } = new WebSocketPair();
    server.accept();
    server.addEventListener("message", ({ data }) => {
      const asked = JSON.parse(data as string) as Record<string, string>;
      const build = newestFirst(asked.site_id).find(({ sha }) => sha.slice(0, 24) === asked.deploy_id);
      if (!build || asked.access_token !== tokens.netlify) return server.close(1008, "Access Denied");
      for (const message of build.log) server.send(JSON.stringify({ message, section: "building" }));
      server.send(JSON.stringify({ type: "report", section: "building" }));
    });
    return new UpgradeResponse(null, { status: 101, webSocket: client }) as unknown as Response;
  }

  return { builds, vercel, netlify, netlifyLogs };
}
