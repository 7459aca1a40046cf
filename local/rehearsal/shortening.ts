import type { Role } from "./conversation.ts";
import { playing } from "./jobs.ts";

export const shortener: Role = playing<{ texts: { text: string; characters: number }[] }>("shorten", ({ texts }) => ({
  texts: texts.map(({ text, characters }) => text.slice(0, characters).toWellFormed()),
}));
