import type { Context } from "../../base/context.ts";
import { citedSources } from "../../corpus/sources.ts";
import type { Block } from "../../governance/approvals/view.ts";
import type { Article } from "../format/article-file.ts";
import type { AtGate } from "../pipeline/assignments.ts";

/** Why an update was started, and whether its wording has taken that up. */
export async function evidenceBlocks(ctx: Context, { newEvidence }: AtGate, article: Article): Promise<Block[]> {
  if (!newEvidence) return [];
  const papers = await citedSources(
    ctx,
    newEvidence.map(({ source }) => source),
  );
  const items = newEvidence.map(({ source, verdict, reason, claim, quote }) => {
    const { title = source, year, url } = papers.find((paper) => paper.id === source) ?? {};
    const isCited = article.meta.sources.some((cited) => cited.id === source);
    const isContrary = verdict === "contradicts";
    const lines = [
      reason && `It ${verdict} the article. ${reason}`,
      isContrary && claim && `The article said: “${claim}”`,
      (isContrary || !isCited) && quote && `The source says: “${quote}”`,
      !isCited && "The new wording does not cite it.",
    ];
    return { text: year ? `${title} (${year})` : title, url: url ?? undefined, note: lines.filter(Boolean).join(" ") };
  });
  return [{ type: "list", label: "The new evidence", items }];
}
