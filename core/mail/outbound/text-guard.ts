import { type Refusal, refusal } from "../../base/refusal.ts";

const MAX_LENGTH = 3000;
/** Mail programs make a link of a bare host name too. */
const LINK = /(?:[a-z][a-z+]{1,10}:\/\/\S+|[^\s<>()"]{0,64}?[\p{L}\p{N}]\.\p{L}{2,}[^\s<>()"]*)/giu;
const FIGURE = /\d+(?:[.,'’:]\d+)*/g;

/** Without scheme or `www.`, in lower case. Mail addresses count too. */
export const linksIn = (text: string): string[] =>
  (text.match(LINK) ?? []).map((link) =>
    link
      .toLowerCase()
      .replace(/^(https?:\/\/)?(www\.)?/, "")
      .replace(/[.,;:!?)>"'»”/]+$/, ""),
  );
const figuresIn = (text: string) =>
  (text.match(FIGURE) ?? []).map((figure) => figure.replace(/[,'’.](?=\d{3}\b)/g, "").replace(",", "."));

/** Why a model's text may not be sent: it has a link, address or figure that `ours` lacks. `theirs` may lend figures, never links. */
export function textRefusal(text: string, ours: string, theirs = ""): Refusal | undefined {
  if (!text.trim() || text.length > MAX_LENGTH)
    return refusal("BAD_LENGTH", `The text is empty or over ${MAX_LENGTH} characters.`);
  if (/\{\{|\[[^\]\n]*\]/.test(text)) return refusal("PLACEHOLDER", "The text holds a placeholder in brackets.");
  const links = new Set(linksIn(ours).flatMap((link) => [link, link.split("/")[0]]));
  if (linksIn(text).some((link) => !links.has(link)))
    return refusal("UNKNOWN_LINK", "The text has a link or an address that is not ours.");
  const figures = new Set(figuresIn(`${ours}\n${theirs}`));
  const figure = figuresIn(text).find((one) => !figures.has(one));
  if (figure) return refusal("UNKNOWN_FIGURE", "The text has a figure that our own data does not hold.");
}
