import { assembleDatedDraft, assembleDraft, type ReadSource } from "./assemble-draft.ts";
import { calling, callsOf, finishing, offers, type Role, workOf } from "./conversation.ts";
import { searchingTheWeb } from "./web-search.ts";

interface NewsWork {
  articlesLeftToday: number;
  language: string;
  categories: { slug: string }[];
  entries: { url?: string; source?: string; datedBack?: string }[];
}

/** Reads the entries that today has room for, submits an article on each, and reports. */
export const newsWriter: Role = {
  plays: (request) => offers(request, "article_submit") && workOf<Partial<NewsWork>>(request)?.entries !== undefined,
  answer(request) {
    const { entries = [], categories = [], articlesLeftToday = 0, language } = workOf<NewsWork>(request) ?? {};
    const reads = callsOf<ReadSource>(request, "web_read", "source_read");
    if (reads.length === 0) {
      const chosen = entries.slice(0, articlesLeftToday);
      return calling(
        ...chosen.map(({ url, source }): [string, unknown] =>
          source ? ["source_read", { id: source }] : ["web_read", { url }],
        ),
      );
    }
    const sources = reads.flatMap(({ output }) => output ?? []);
    if (sources.length === 0) return finishing("failed", "None of the entries could be read.");
    const submitted = callsOf(request, "article_submit");
    if (submitted.length === 0) {
      const category = categories[0]?.slug ?? "";
      const draftOn = (source: ReadSource) => {
        const date = entries.find((entry) => entry.source === source.id)?.datedBack;
        return date ? assembleDatedDraft(source, date, category, language) : assembleDraft(source, category, language);
      };
      return calling(...sources.map((source): [string, unknown] => ["article_submit", draftOn(source)]));
    }
    const accepted = submitted.filter(({ output }) => output).length;
    return finishing(
      accepted > 0 ? "done" : "nothing_to_do",
      `Read ${sources.length} of ${reads.length} entries; ${accepted} became articles.`,
    );
  },
};

/** Searches for its field, and offers all that it finds. */
export const newsScout: Role = {
  plays: (request) => offers(request, "news_offer"),
  answer(request) {
    const [offered] = callsOf(request, "news_offer");
    if (offered) return finishing(offered.output ? "done" : "failed", "Offered what the search found.");
    const search = searchingTheWeb(workOf<{ field: string }>(request)?.field ?? "");
    const stories = search.results.map((result) => ({ ...result, summary: "" }));
    const next =
      stories.length > 0
        ? calling(["news_offer", { stories }])
        : finishing("nothing_to_do", "The search found nothing.");
    return { content: [search, ...next.content] };
  },
};
