import { readHtml } from "../corpus/readers/html-text.ts";
import type { ArticleBlock, Block, ShownClaim, View } from "../governance/approvals/view.ts";

/** How a medium takes words that anybody may have written, and an address that code supplies. */
interface Medium {
  words(text: string): string;
  address(url: string): string;
}

const AS_THEY_ARE: Medium = { words: (text) => text, address: (url) => url };

function claimLines({ claim, passed, verdict, quotes, edit }: ShownClaim, medium: Medium): string[] {
  return [
    medium.words(`${passed ? "✓" : "✗"} ${claim} (${verdict})`),
    ...(edit ? [medium.words(`    - ${edit.before}\n    + ${edit.after}`)] : []),
    ...quotes.flatMap(({ quote, source, page, translation, scan }) => [
      medium.words(`    "${quote}" (${source}${page ? `, p. ${page}` : ""})`),
      ...(translation ? [medium.words(`    Machine translation: ${translation}`)] : []),
      ...(scan ? [`    Transcribed by a model from ${medium.address(scan)}`] : []),
    ]),
  ];
}

function itemLine(text: string, note: string | undefined, url: string | undefined, medium: Medium): string {
  return [medium.words(text), medium.words(note ?? ""), url].filter(Boolean).join(", ");
}

function articleLines(block: ArticleBlock, medium: Medium): string[] {
  const { title, description, byline, image, body, signed, corrections, sources, claims } = block;
  const around = (where: string) =>
    block.around.filter(({ place }) => place === where).map(({ title, text }) => (title ? `${title}: ${text}` : text));
  const text = [...around("before"), body, signed, ...around("after"), ...corrections].filter(Boolean).join("\n\n");
  return [
    medium.words([title, description, byline].join("\n")),
    ...(image ? [`${medium.words(image.alt)} ${medium.address(image.url)}`] : []),
    medium.words(`\n${text}\n`),
    ...sources.map(({ n, title, note, url }) => itemLine(`[${n}] ${title}`, note, url, medium)),
    ...(claims.length > 0 ? ["\nEvidence:"] : []),
    ...claims.flatMap((claim) => claimLines(claim, medium)),
  ];
}

function linesOf(block: Block, medium: Medium): string[] {
  switch (block.type) {
    case "link":
    case "text":
      return [medium.words(block.text)];
    case "html":
      return [medium.words(readHtml(block.html).text)];
    case "diff":
      return [medium.words(block.diff)];
    case "changes":
      if (block.changes.length === 0) return ["Nothing."];
      return block.changes.flatMap(({ place, before, after, claims = [] }) => [
        medium.words([place, before && `- ${before}`, after && `+ ${after}`].filter(Boolean).join("\n")),
        ...claims.flatMap((claim) => claimLines(claim, medium)),
      ]);
    case "image":
      return [medium.words(block.alt), medium.address(block.url)];
    case "list":
      return block.items.map(({ text, note, url }) => itemLine(`• ${text}`, note, url, medium));
    case "claims":
      return block.claims.flatMap((claim) => claimLines(claim, medium));
    case "article":
      return articleLines(block, medium);
  }
}

/** All of a view as plain text, for a terminal or a chat. Nothing can be opened there, so nothing is folded. */
export function viewInWords({ question, summary, blocks, choices }: View, medium = AS_THEY_ARE): string {
  const buttons = [choices?.approve, choices?.reject].flatMap((one) => (one ? `${one.label}: ${one.does}` : []));
  return [
    medium.words([question, summary].filter(Boolean).join("\n")),
    ...blocks.map((block) => [medium.words(`${block.label}:`), ...linesOf(block, medium)].join("\n")),
    medium.words(buttons.join("\n")),
  ]
    .filter(Boolean)
    .join("\n\n");
}
