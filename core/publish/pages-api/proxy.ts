import { decodeJwt, UnsecuredJWT } from "jose";
import { keys } from "../../../r2-assets/keys.ts";
import { runOf } from "../../base/actor.ts";
import type { Context } from "../../base/context.ts";
import { MINUTE } from "../../base/time.ts";
import { ownerOf } from "../../governance/owners.ts";
import { runToken } from "../../runs/lease.ts";
import { openRelease } from "../releases.ts";
import { deployOf, queueDeploy } from "../targets/deploy.ts";
import { callPages, hasError, projectsPath, type Reply, TOKEN_EXPIRED } from "./client.ts";
import { type Manifest, pagesDeploy } from "./effects.ts";

// What `wrangler pages deploy` needs of the Pages API, without a real token ever reaching the sandbox.

const USUAL_FILE_LIMIT = 20_000;
const RULE_FILES = ["_headers", "_redirects"] as const;
const IGNORED_FIELDS = ["branch", "commit_message", "commit_hash", "commit_dirty"];
const RUNS_CODE = /^\/(_worker\.|_routes\.json$|functions\/)/;

const ok = <T>(result: T): Reply<T> => ({ status: 200, success: true, errors: [], result });
export const no = (message: string): Reply<null> => ({
  status: 403,
  success: false,
  errors: [{ code: 10000, message }],
  result: null,
});

/** The project as far as Wrangler reads it. The real record can hold the project's environment variables. */
export function describeProject(): Reply<unknown> {
  return ok({ production_branch: "main", deployment_configs: { production: {}, preview: {} } });
}

const uploadTokens = new Map<string, string>();

async function realUploadToken(ctx: Context): Promise<Reply<{ jwt: string }>> {
  const jwt = uploadTokens.get(ctx.owner);
  if (jwt && (decodeJwt(jwt).exp ?? 0) * 1000 > ctx.now().getTime() + MINUTE) return ok({ jwt });
  const reply = await callPages<{ jwt: string }>(
    ctx,
    `${projectsPath(ctx, (await ownerOf(ctx)).pagesProject)}/upload-token`,
  );
  if (reply.result) uploadTokens.set(ctx.owner, reply.result.jwt);
  return reply;
}

const fileLimitIn = (jwt: string) => Number(decodeJwt(jwt).max_file_count_allowed ?? USUAL_FILE_LIMIT);

/** How many files the account's plan allows a deployment. Undefined if Pages does not answer, which the upload will then report. */
export async function fileLimit(ctx: Context): Promise<number | undefined> {
  const token = await realUploadToken(ctx).catch(() => undefined);
  return token?.result ? fileLimitIn(token.result.jwt) : undefined;
}

/** Wrangler reads claims from its upload token, so it gets the run token wrapped in one. */
export async function lendUploadToken(ctx: Context): Promise<Reply<unknown>> {
  const real = await realUploadToken(ctx);
  if (!real.result) return real;
  const claims = { run: runToken(ctx, runOf(ctx.actor)), max_file_count_allowed: fileLimitIn(real.result.jwt) };
  return ok({ jwt: new UnsecuredJWT(claims).setExpirationTime("1h").encode() });
}

/** The run token in a bearer that may be a lent upload token. */
export function runTokenIn(bearer: string): string {
  // A run token has one dot, and an exception for each call of a session is slow.
  if (bearer.split(".").length !== 3) return bearer;
  try {
    return String(decodeJwt(bearer).run);
  } catch {
    return bearer;
  }
}

/** Passes an upload through as a stream, under the real upload token. */
export async function forwardAssets(ctx: Context, step: string, json: BodyInit): Promise<Reply<unknown>> {
  const token = await realUploadToken(ctx);
  if (!token.result) return token;
  const reply = await callPages(ctx, `/pages/assets/${step}`, { json, bearer: token.result.jwt });
  if (hasError(reply, TOKEN_EXPIRED)) uploadTokens.delete(ctx.owner);
  return reply;
}

async function staticManifest(form: FormData): Promise<Manifest | undefined> {
  const manifest = form.get("manifest");
  const known: string[] = ["manifest", ...RULE_FILES, ...IGNORED_FIELDS];
  if (typeof manifest !== "string" || [...form.keys()].some((name) => !known.includes(name))) return undefined;
  if (Object.keys(JSON.parse(manifest)).some((path) => RUNS_CODE.test(path))) return undefined;
  const rules = RULE_FILES.filter((name) => form.has(name)).map(
    async (name) => [name, await new Response(form.get(name)).text()] as const,
  );
  return { manifest, ...Object.fromEntries(await Promise.all(rules)) };
}

/** The upload is over once the deployment is in the outbox. Whether it goes live is for the publisher to see. */
export function acceptedDeployment(): Reply<unknown> {
  return ok({
    id: "accepted",
    url: "https://accepted.invalid",
    aliases: [],
    latest_stage: { name: "deploy", status: "success" },
  });
}

/** Turns Wrangler's request into the open release's one outbox row, however often it is repeated. */
export async function requestDeployment(ctx: Context, form: FormData): Promise<Reply<unknown>> {
  const [release, manifest] = await Promise.all([openRelease(ctx), staticManifest(form)]);
  if (!release) return no("No release is open.");
  if (!manifest) return no("Only static files can be deployed.");
  if (await deployOf(ctx, release)) return acceptedDeployment();
  await ctx.files.putJson(keys.manifest(release.id), manifest);
  const refusal = await ctx.commit(queueDeploy(ctx, pagesDeploy, release));
  return refusal ? no(refusal.message) : acceptedDeployment();
}
