import { and, eq } from "drizzle-orm";
import { documents } from "../../../d1/schema/desk.ts";
import { pages } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { mentions } from "../../base/mentions.ts";
import { deleteSpentReleaseFiles } from "../../publish/release-files.ts";
import type { Holding } from "../privacy.ts";
import { mayMention } from "./free-text.ts";

/** Old snapshots of the site may hold their profile. What the owner publishes or has laid down is for a person to edit. */
export async function siteHolding(ctx: Context, address: string): Promise<Holding> {
  const isPublic = and(among(pages.state, ["live", "queued"]), mayMention(pages.content, address));
  const inForce = and(eq(documents.current, true), mayMention(documents.body, address));
  const texts = await Promise.all([
    ctx.store.pick(pages, { path: pages.path, text: pages.content }, { where: isPublic }),
    ctx.store.pick(documents, { path: documents.path, text: documents.body }, { where: inForce }),
  ]);
  return {
    records: {},
    subjects: [],
    files: [],
    erase: undefined,
    scrub: () => deleteSpentReleaseFiles(ctx),
    stays: texts.flat().flatMap(({ path, text }) => (mentions(text ?? "", address) ? path : [])),
  };
}
