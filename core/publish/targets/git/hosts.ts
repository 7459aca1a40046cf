import type { Context } from "../../../base/context.ts";
import { SECOND } from "../../../base/time.ts";
import type { GitDestination } from "../destination.ts";

declare module "../../../base/ports.ts" {
  interface Config {
    VERCEL_TOKEN?: string;
    NETLIFY_TOKEN?: string;
  }
}

const LOG_LINES = 300;
const NETLIFY_LOG_MS = 10 * SECOND;

/** A host's build of one commit. */
interface Build {
  /** The host's own words, once it has failed. */
  error?: string;
  log(): Promise<string>;
}

async function ask<T>({ ports }: Context, secret: "VERCEL_TOKEN" | "NETLIFY_TOKEN", url: string): Promise<T> {
  if (!ports.config[secret]) throw new Error(`${secret} is not set. Set it with: nightdesk deploy --secret ${secret}`);
  const headers = {
    authorization: `Bearer ${ports.config[secret]}`,
    accept: "application/json",
    "user-agent": "Nightdesk",
  };
  const response = await ports.fetch(url, { headers, redirect: "manual", signal: AbortSignal.timeout(20 * SECOND) });
  if (response.ok) return response.json<T>();
  await response.body?.cancel();
  throw new Error(`${new URL(url).host} answered ${response.status}. Check ${secret} and the ids in the target.`);
}

async function vercelBuild(
  ctx: Context,
  projectId: string,
  teamId: string | undefined,
  sha: string,
): Promise<Build | undefined> {
  const get = <T>(path: string, query: Record<string, string>) =>
    ask<T>(
      ctx,
      "VERCEL_TOKEN",
      `https://api.vercel.com${path}?${new URLSearchParams({ ...query, ...(teamId && { teamId }) }).toString()}`,
    );
  type Listed = { deployments: { uid: string; state?: string; errorMessage?: string | null }[] };
  const [found] = (await get<Listed>("/v7/deployments", { projectId, sha, limit: "1" })).deployments;
  if (!found) return undefined;
  return {
    error: found.state === "ERROR" ? (found.errorMessage ?? "The build failed.") : undefined,
    async log() {
      type Event = { text?: string; payload?: { text?: string } };
      const events = await get<Event[]>(`/v3/deployments/${found.uid}/events`, {
        direction: "backward",
        limit: `${LOG_LINES}`,
      });
      return events
        .flatMap((event) => event.text ?? event.payload?.text ?? [])
        .reverse()
        .join("\n");
    },
  };
}

/** Netlify's REST API has no build log. Its own command line reads this socket, which replays a finished build. */
async function netlifyLog({ ports }: Context, deploy: { id: string; site_id: string }): Promise<string> {
  const { webSocket: socket, status } = await ports.fetch("https://socketeer.services.netlify.com/build/logs", {
    headers: { upgrade: "websocket" },
  });
  if (!socket) throw new Error(`Netlify's log stream answered ${status}.`);
  const lines: string[] = [];
  const ended = Promise.withResolvers<unknown>();
  const timer = setTimeout(ended.resolve, NETLIFY_LOG_MS);
  socket.accept();
  socket.addEventListener("close", ended.resolve);
  socket.addEventListener("error", ended.resolve);
  socket.addEventListener("message", ({ data }) => {
    const { message, type, section } = JSON.parse(String(data)) as {
      message?: string;
      type?: string;
      section?: string;
    };
    if (message && lines.push(message) > LOG_LINES) lines.shift();
    if (type === "report" && section === "building") ended.resolve(undefined);
  });
  socket.send(
    JSON.stringify({ deploy_id: deploy.id, site_id: deploy.site_id, access_token: ports.config.NETLIFY_TOKEN }),
  );
  await ended.promise;
  clearTimeout(timer);
  socket.close();
  return lines.join("\n");
}

async function netlifyBuild(ctx: Context, site: string, branch: string, sha: string): Promise<Build | undefined> {
  type Deploy = { id: string; site_id: string; state: string; commit_ref: string | null; error_message: string | null };
  const url = `https://api.netlify.com/api/v1/sites/${site}/deploys?${new URLSearchParams({ branch, per_page: "50" }).toString()}`;
  const found = (await ask<Deploy[]>(ctx, "NETLIFY_TOKEN", url)).find(({ commit_ref }) => commit_ref === sha);
  if (!found) return undefined;
  return {
    error: found.state === "error" ? (found.error_message ?? "The build failed.") : undefined,
    log: () => netlifyLog(ctx, found),
  };
}

/** The build of a commit, if the target names a host and that host has begun one. */
export async function buildOf(ctx: Context, to: GitDestination, sha: string): Promise<Build | undefined> {
  if (to.vercelProject) return vercelBuild(ctx, to.vercelProject, to.vercelTeam, sha);
  return to.netlifySite ? netlifyBuild(ctx, to.netlifySite, to.branch, sha) : undefined;
}
