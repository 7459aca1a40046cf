import { studiesDesk } from "./support.ts";

const CLOTHS = ["linen", "cotton", "hemp", "bamboo", "wool", "silk", "jute", "flannel"];
const PLACES = ["on the rail", "in the yard", "by the stove", "in the attic", "near the window", "under the roof"];
const MORE = ["in the cellar", "on the porch"];

const quoteOf = (cloth: string) => `Our ${cloth} samples always dried evenly and stayed soft, wherever they hung.`;

/** A desk with a sample study of some 1,200 words on eight papers, all of whose claims pass unless they speak of fire. */
export async function withLongStudy(settings = {}) {
  const scene = await studiesDesk({ articles: { correctionRounds: 0 }, ...settings });
  const papers: string[] = [];
  for (const [n, cloth] of CLOTHS.entries()) {
    const title = `Drying ${cloth} at home: a sample trial in an invented village`;
    papers.push(await scene.source({ text: `${title}\n\n${quoteOf(cloth)}${" It was so.".repeat(n * 2)}` }));
  }
  scene.scripts["check-source"] = (answer, { claims }) => ({
    ...answer,
    claims: claims.map(({ n, claim: text }: { n: number; claim: string }) => ({
      n,
      quotes: [quoteOf(CLOTHS.find((cloth) => text.includes(cloth)) ?? "")],
      reason: text.includes("fire") ? "The source reports no fire." : "",
      verdict: text.includes("fire") ? "unsupported" : "supported",
    })),
  });
  const sections = CLOTHS.map((cloth, n) => {
    const sentences = [...PLACES, ...MORE].map(
      (place) =>
        `Towels of ${cloth} that were hung up ${place} became dry all over again and felt **gentle** afterwards [@${papers[n]}].`,
    );
    return `## How ${cloth} dries\n\n${sentences.slice(0, 4).join(" ")}\n\n${sentences.slice(4).join(" ")}`;
  });
  const body = sections.join("\n\n");
  await scene.commission("Where towels dry best", papers, body);
  return { ...scene, papers, words: body.replace(/ \[@\w+\]|## /g, "").split(/\s+/).length };
}
