import { z } from "zod";
import { refused } from "../../base/refusal.ts";
import { anId } from "../../base/shapes.ts";
import { quotesIn, suggestionKind } from "../../suggestions/kind.ts";
import { atRest } from "../suggestions.ts";
import { beginUpdate } from "./operations.ts";
import { startUpdate } from "./start.ts";

const input = z.strictObject({
  id: anId.describe("The article's id"),
  verdict: z.enum(["extends", "contradicts"]).describe("What the quoted sources do to the article"),
  finding: z.string().trim().min(1).max(500).describe("For the writer: what is new, or which sentence no longer holds"),
});

export const suggestedUpdate = suggestionKind({
  operation: beginUpdate.name,
  kind: "article-update",
  label: "Articles to bring up to date",
  consequence: "The quoted sources are researched and worked in. The result is fact-checked, and comes back to you.",
  input,
  async read(ctx, { id, verdict, finding }) {
    const live = await atRest(ctx, id);
    if (refused(live)) return live;
    const { row, article } = live;
    const after = { update: `New evidence ${verdict} it. ${finding}` };
    return { subject: row.id, title: `Update "${article.meta.title}"`, before: {}, after, version: row.revision };
  },
  show: async (_ctx, { id }) => ({
    blocks: [{ type: "link", label: "Article", text: "Open it", page: `articles/${id}` }],
  }),
  async carryOut(ctx, { id, verdict, finding }, evidence) {
    const bySource = new Map(quotesIn(evidence).flatMap(({ source, quote }) => (source ? [[source, quote]] : [])));
    const sources = [...bySource].map(([source, quote]) => ({ source, quote, verdict, reason: finding }));
    const writes = await startUpdate(ctx, id, sources);
    return refused(writes) ? writes : { id, writes };
  },
  tool: {
    summary:
      "Suggest that a live article is brought up to date from the sources that you quote. The researcher and the writer do that.",
    input,
    needs: "quote",
  },
});
