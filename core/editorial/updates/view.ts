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
  const items = newEvidence.map(({ source, verdict, reason }) => {
    const { title = source, year, url } = papers.find((paper) => paper.id === source) ?? {};
    const isCited = article.meta.sources.some((cited) => cited.id === source);
    const lines = [reason && `It ${verdict} the article. ${reason}`, !isCited && "The new wording does not cite it."];
    return { text: year ? `${title} (${year})` : title, url: url ?? undefined, note: lines.filter(Boolean).join(" ") };
  });
  const contradictions = newEvidence.flatMap(({ verdict, claim, quote }): Block[] =>
    verdict === "contradicts" && claim && quote
      ? [
          { type: "text", label: "The published article says", text: claim },
          { type: "text", label: "The new source says", text: quote },
        ]
      : [],
  );
  return [{ type: "list", label: "The new evidence", items }, ...contradictions];
}
