import { isNotNull } from "drizzle-orm";
import { type Interview, type InterviewText, interviews } from "../../d1/schema/interviews.ts";
import type { Context } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import { oneLine } from "../base/one-line.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import { sourceRecord } from "../corpus/readers/source-record.ts";
import { type NewSource, newSource } from "../corpus/sources.ts";
import { type Checked, checkDraft } from "../editorial/draft.ts";
import { escaped } from "../editorial/escaped.ts";
import { confirmedWording } from "../editorial/fact-check/confirmed.ts";
import { wordingFor } from "./wording.ts";

export const sourceIdOf = ({ id }: Pick<Interview, "id">): string => idOf("s", id);

/** What a person confirmed is evidence for their interview alone. */
export async function interviewSources(ctx: Context): Promise<string[]> {
  const where = isNotNull(interviews.articleId);
  return (await ctx.store.pick(interviews, { id: interviews.id }, { where })).map(sourceIdOf);
}

const asMarkdown = (text: string) => escaped(oneLine(text));

function bodyOf({ introduction, exchanges }: InterviewText, source: string, method: string): string {
  const sections = exchanges.map(
    ({ question, passages }) => `## ${asMarkdown(question)}\n\n${passages.map(asMarkdown).join("\n\n")} [@${source}]`,
  );
  return [asMarkdown(introduction), ...sections, `*${asMarkdown(method)}*`].join("\n\n");
}

/**
 * An interview's text as an article, if every guard passes, with the source that it cites. That source holds the article's own
 * sentences and nothing else of the answers. Nothing is stored.
 */
export async function articleOf(
  ctx: Context,
  row: Interview,
  text: InterviewText,
  organisation: string,
): Promise<{ article: Checked; source: NewSource; wording: string } | Refusal> {
  const words = wordingFor(row.wishes);
  const { language } = row.wishes;
  const { title, description, slug, keyword, category } = text;
  const name = words.source(organisation);
  const record = sourceRecord({ title: name, text: title, language, publisher: organisation });
  const source = { ...newSource(ctx, record, { listed: false, file: name }), id: sourceIdOf(row) };
  const body = bodyOf(text, source.id, words.method(organisation));
  const checked = await checkDraft(
    ctx,
    { title, description, slug, keyword, category, body },
    { byModel: true, unstored: [source] },
  );
  if (refused(checked)) return checked;
  const article = ctx.settings.language.startsWith(language)
    ? checked
    : { ...checked, meta: { ...checked.meta, language } };
  const wording = confirmedWording(article);
  return { article, wording, source: { ...source, characters: wording.length } };
}
