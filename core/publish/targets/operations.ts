import { and, eq, not } from "drizzle-orm";
import { z } from "zod";
import { requeueLivePages } from "../../../d1/requeue.ts";
import { releases, TARGET_KINDS, targets } from "../../../d1/schema/publish.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { notFound, operation, type Present } from "../../base/operation.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { said } from "../../base/shapes.ts";
import { ownerOf } from "../../governance/owners.ts";
import { isDeploymentAdmin } from "../../governance/people.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { siteUrlOf } from "../inventory.ts";
import { PUBLISHER } from "../queue.ts";
import { buildLogOf } from "./build-log.ts";
import { type Destination, destinationOf, gitFields, httpFields } from "./destination.ts";
import { receiverSecret } from "./http/client.ts";

async function publishTo(ctx: Context, destination: Destination): Promise<{ message: string } | Refusal> {
  const { store, ports } = ctx;
  if (!isDeploymentAdmin(ctx))
    return refusal(
      "FORBIDDEN",
      "Only the deployment's ADMIN_EMAIL can choose a target, since all sites share its secrets.",
    );
  if (destination.kind === "git" && !ports.config.GITHUB_TOKEN)
    return refusal("NO_SECRET", "GITHUB_TOKEN is not set. Set it with: nightdesk deploy --secret GITHUB_TOKEN");
  const busy = [
    store.exists(releases, eq(releases.state, "open")),
    store.exists(runs, and(eq(runs.task, PUBLISHER), eq(runs.state, "running"))),
  ];
  const no = await ctx.commit(
    busy.map((underWay) => onlyIf(not(underWay), "BUSY", "A release is under way. Try again when it has ended.")),
    store.insert(targets, { destination, createdAt: ctx.now() }),
    requeueLivePages(ctx.owner, ctx.now()),
    queueRun(ctx, PUBLISHER, newId("target")),
  );
  return no ?? { message: "The target is set, and every live page is queued for it." };
}

const choice = { callers: ["operator" as const], personAt: () => "releases", subject: () => "target", output: said };

/** The present target's fields, for the form of its own kind. */
const presentAs =
  (kind: Destination["kind"]) =>
  async (ctx: Context): Promise<Present> => {
    const present = await destinationOf(ctx);
    return { ...(present.kind === kind && present), inWords: `The present target is of the kind ${present.kind}.` };
  };

export const usePages = operation({
  ...choice,
  name: "target_pages",
  summary: "Publish a site of its own to Cloudflare Pages. This is the default.",
  overwrites: presentAs("pages"),
  input: z.object({}),
  run: (ctx) => publishTo(ctx, { kind: "pages" }),
});

export const useGit = operation({
  ...choice,
  name: "target_git",
  summary: "Publish by committing Markdown and images to a GitHub repository, whose host builds the site.",
  overwrites: presentAs("git"),
  input: gitFields,
  run: (ctx, fields) => publishTo(ctx, { kind: "git", ...fields }),
});

export const useHttp = operation({
  ...choice,
  name: "target_http",
  summary: "Publish by signed requests to a site of your own.",
  overwrites: presentAs("http"),
  input: httpFields,
  run: (ctx, fields) => publishTo(ctx, { kind: "http", ...fields }),
});

export const showTarget = operation({
  name: "target_show",
  summary: "Show where this site is published.",
  callers: ["operator"],
  reads: true,
  input: z.object({}),
  output: z.object({ kind: z.enum(TARGET_KINDS), siteUrl: z.string() }).catchall(z.string()),
  async run(ctx) {
    const [destination, siteUrl, owner] = await Promise.all([destinationOf(ctx), siteUrlOf(ctx), ownerOf(ctx)]);
    return { ...destination, siteUrl, ...(destination.kind === "pages" && { project: owner.pagesProject }) };
  },
});

export const showSecret = operation({
  name: "target_secret",
  summary: "Show the secret with which the receiving site checks signatures.",
  callers: ["operator"],
  role: "admin",
  reads: true,
  personAt: () => "releases",
  input: z.object({}),
  output: z.object({ secret: z.string() }),
  async run(ctx) {
    const destination = await destinationOf(ctx);
    if (destination.kind !== "http") return refusal("WRONG_TARGET", "Only the signed HTTP target has a secret.");
    return { secret: receiverSecret(ctx, destination) };
  },
});

export const showReleaseLog = operation({
  name: "release_log",
  summary: "Read the host's build log of a release.",
  callers: ["operator"],
  role: "editor",
  reads: true,
  input: z.object({ number: z.int() }),
  output: said,
  async run(ctx, { number }) {
    const release = await ctx.store.one(releases, eq(releases.number, number));
    return release ? { message: await buildLogOf(ctx, release) } : notFound("release", number);
  },
});
