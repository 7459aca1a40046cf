import { and, desc, eq, isNull } from "drizzle-orm";
import { articles } from "../../d1/schema/editorial.ts";
import type { Context } from "../base/context.ts";
import type { Profile } from "../directory/contacts.ts";
import { currentDocument } from "../governance/documents/documents.ts";
import { withFigures } from "../governance/documents/figures.ts";
import { ownerOf } from "../governance/owners.ts";

const RECENT_ARTICLES = 10;

export async function templateOf(ctx: Context, name: string): Promise<string> {
  return withFigures((await currentDocument(ctx, `templates/${name}.md`))?.body ?? "", ctx.settings);
}

/** All that the model may tell anybody about the publication. */
export async function publicFacts(ctx: Context): Promise<Record<string, unknown>> {
  const { name, tagline, url } = ctx.settings.site;
  const where = and(eq(articles.state, "live"), isNull(articles.trashedAt));
  const [{ pagesHost }, facts, recent] = await Promise.all([
    ownerOf(ctx),
    templateOf(ctx, "facts"),
    ctx.store.all(articles, { where, orderBy: desc(articles.seq), limit: RECENT_ARTICLES }),
  ]);
  const site = url ?? (pagesHost && `https://${pagesHost}`);
  const recentArticles = site ? recent.map(({ title, slug }) => ({ title, url: `${site}/articles/${slug}/` })) : [];
  return { name, tagline, site, facts, recentArticles };
}

/** What the model may know of a contact. The address is not among it. */
export function profileFacts({
  name,
  person,
  form,
  website,
  category,
  city,
  description,
  obtainedFrom,
}: Profile): Record<string, unknown> {
  return {
    organisation: name,
    person,
    form: form ?? "formal",
    website,
    category,
    city,
    description,
    addressFrom: obtainedFrom,
  };
}

/** Every text inside a value, a line each. */
export function textsIn(value: unknown): string {
  if (typeof value === "string") return value;
  return value && typeof value === "object" ? Object.values(value).map(textsIn).join("\n") : "";
}
