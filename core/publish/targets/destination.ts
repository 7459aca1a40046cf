import { desc, type SQL } from "drizzle-orm";
import { z } from "zod";
import { pages, targets } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { refused } from "../../base/refusal.ts";
import { publicUrl } from "../../corpus/web/public-address.ts";
import { type DocumentKind } from "../../governance/documents/documents.ts";

const address = z
  .url({ protocol: /^https$/, error: "use an https address" })
  .max(500)
  .refine((url) => !refused(publicUrl(url)), "use a public address, without a user name or password");

const siteUrl = address
  .refine((url) => URL.parse(url)?.pathname === "/", "leave out the path: the site is served from the root")
  .transform((url) => new URL(url).origin)
  .describe("The site's address. It must serve each article where site.articlePath says");

// No part starts with a dot, which rules out `..` and `.github`.
const folder = z
  .string()
  .max(200)
  .regex(/^[\w-][\w.-]*(\/[\w-][\w.-]*)*$/, "use a folder such as content/articles, with no slash or dot at its start");

const hostName = z.string().regex(/^[\w.-]{1,100}$/, "use the id or name alone");

export const gitFields = z.object({
  repository: z
    .string()
    .regex(/^[\w-]+\/(?!\.+$)[\w.-]+$/, "use OWNER/NAME")
    .describe("On GitHub, as OWNER/NAME"),
  siteUrl,
  generator: z.enum(["astro", "hugo", "jekyll"]).describe("Decides the front matter and the default folders"),
  branch: folder.default("main").describe("The branch that the host builds. Default: main"),
  articles: folder
    .optional()
    .describe("The folder for Markdown. Default: src/content/articles, content/articles or articles"),
  assets: folder
    .optional()
    .describe("The folder that is served at /nightdesk/. Default: public/nightdesk, static/nightdesk or nightdesk"),
  vercelProject: hostName.optional().describe("For the build log: the Vercel project's id"),
  vercelTeam: hostName.optional().describe("The id of that project's team"),
  netlifySite: hostName.optional().describe("For the build log: the Netlify site's id"),
});

export const httpFields = z.object({ endpoint: address.describe("Where signed requests are sent"), siteUrl });

const destination = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("pages") }),
  gitFields.extend({ kind: z.literal("git") }),
  httpFields.extend({ kind: z.literal("http") }),
]);

export type Destination = z.output<typeof destination>;
export type GitDestination = Extract<Destination, { kind: "git" }>;
export type HttpDestination = Extract<Destination, { kind: "http" }>;

export const storedDestination = (json: unknown): Destination => destination.parse(json);

export async function destinationOf(ctx: Context): Promise<Destination> {
  const row = await ctx.store.one(targets, undefined, desc(targets.seq));
  return row ? storedDestination(row.destination) : { kind: "pages" };
}

/** The pages that the Git and HTTP targets take. */
export function isPortable(ctx: Context): SQL {
  return among(
    pages.kind,
    ctx.parts("portables").map(({ kind }) => kind),
  );
}

export const pagesOnlyDocuments: DocumentKind = {
  matches: /^(pages|theme)\//,
  problems: () => [],
  async warnings(ctx) {
    const { kind } = await destinationOf(ctx);
    return kind === "pages" ? [] : ["It is kept, but not shown: own pages and themes appear only on the Pages target."];
  },
};
