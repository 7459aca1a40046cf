import { keys } from "../../../r2-assets/keys.ts";
import type { Context } from "../../base/context.ts";
import { compactText, type Detail, type Extraction, type Objection } from "./format.ts";

/** What the two passes have stored of a source so far. */
export async function storedExtraction(
  ctx: Context,
  id: string,
): Promise<Partial<Extraction> & { objections?: Objection[] }> {
  const [first, second] = await Promise.all([ctx.files.get(keys.extraction(id)), ctx.files.get(keys.objections(id))]);
  return { ...(await first?.json<Extraction>()), objections: await second?.json<Objection[]>() };
}

/** A source's extraction as compact text for a prompt; undefined until the second pass has checked it. */
export async function verifiedExtraction(
  ctx: Context,
  id: string,
  detail: Detail = { quotes: true },
): Promise<string | undefined> {
  const { items, objections } = await storedExtraction(ctx, id);
  return (items && objections && compactText(items, objections, detail)) || undefined;
}

/** Only the items that the second pass objected to, with its objections: where the paper is easily misread. */
export async function objectionsTo(ctx: Context, id: string): Promise<string | undefined> {
  const { items = [], objections = [] } = await storedExtraction(ctx, id);
  const disputed = items.filter(({ number }) => objections.some(({ item }) => item === number));
  return compactText(disputed, objections, { quotes: false }) || undefined;
}
