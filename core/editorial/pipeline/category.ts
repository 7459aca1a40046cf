import { parseDocument } from "yaml";
import type { Context, Write } from "../../base/context.ts";
import type { Refusal } from "../../base/refusal.ts";
import { SETTINGS_PATH } from "../../base/settings/settings.ts";
import { changeRefusal } from "../../governance/documents/check.ts";
import { currentDocument, newVersion } from "../../governance/documents/documents.ts";

/** A new version of the settings with one more category, and their comments as they were. */
export async function addCategory(ctx: Context, category: { slug: string; name: string }): Promise<Write | Refusal> {
  const { categories } = ctx.settings.site;
  if (categories.some(({ slug }) => slug === category.slug)) return undefined;
  const stored = await currentDocument(ctx, SETTINGS_PATH);
  const settings = parseDocument(stored?.body ?? "");
  const path = ["site", "categories"];
  if (settings.hasIn(path)) settings.addIn(path, settings.createNode(category, { flow: true }));
  else settings.setIn(path, [...categories, category]);
  const body = settings.toString({ lineWidth: 0 });
  const no = await changeRefusal(ctx, [{ path: SETTINGS_PATH, body }]);
  return no ?? newVersion(ctx, SETTINGS_PATH, body, stored?.version ?? 0, `Added the category ${category.slug}`);
}
