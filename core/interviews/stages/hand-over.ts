import { sources } from "../../../d1/schema/corpus.ts";
import { images } from "../../../d1/schema/editorial.ts";
import { keys } from "../../../r2-assets/keys.ts";
import { refused } from "../../base/refusal.ts";
import { assign } from "../../editorial/pipeline/moves.ts";
import { firstWording } from "../../editorial/wording.ts";
import { articleOf } from "../article.ts";
import { startOf } from "../interviews.ts";
import type { StageWork } from "./stage-work.ts";

/** Gives the confirmed text to the `interviews` desk. This is the first time that any of it leaves the interview's row. */
export const handOver: StageWork = async (ctx, { row, contact }) => {
  if (!row.text) throw new Error(`${row.id} was confirmed without a text`);
  const made = await articleOf(ctx, row, row.text, contact.name);
  if (refused(made)) return made;
  const wording = await firstWording(ctx, made.article);
  if (refused(wording)) return wording;
  const articleId = wording.changes.articleId ?? "";
  const fields = { ...wording.changes, desk: "interviews", goLiveAt: startOf(ctx, row.wishes.publishOn) } as const;
  const { writes } = assign(ctx, { ...fields, unlisted: [] }, { ownImage: row.portrait ?? undefined });
  await ctx.files.putJson(keys.sourceText(made.source.id), [made.wording]);
  const alt = contact.person ?? contact.name;
  return {
    summary: "Handed the confirmed text to the interviews desk.",
    changes: { articleId },
    writes: [
      ctx.store.insert(sources, made.source),
      wording.writes,
      row.portrait !== null &&
        ctx.store.insert(images, { id: row.portrait, articleId, prompt: "", alt, origin: "uploaded" }),
      writes,
    ],
  };
};
