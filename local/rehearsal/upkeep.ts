import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import { addressesMentioned } from "../../core/base/mentions.ts";
import type { Reply } from "../stand-ins/anthropic/answerer.ts";
import { calling, callsOf, finishing, offers, type Role, workOf } from "./conversation.ts";
import { webResultsOf } from "./web-search.ts";

type Call = [tool: string, input: object];
type Page = { id: string; title: string; text: string };

const BASED_IN = /^(.+) is based in (.+)\.$/;

const sentencesOf = ({ text }: Page) => text.split(/(?<=[.!?])\s+|\n+/).filter(Boolean);
const turnOf = ({ messages }: MessageCreateParams) => messages.filter(({ role }) => role === "assistant").length;
const reading = (url: string): Call => ["web_read", { url }];
const quoting = (page: Page, ...quotes: string[]) => quotes.map((quote) => ({ source: page.id, quote }));

function pagesRead(request: MessageCreateParams): Map<unknown, Page | undefined> {
  return new Map(callsOf<Page>(request, "web_read").map(({ input, output }) => [input.url, output]));
}

/** Makes these calls, or ends the session if there are none. */
function going(request: MessageCreateParams, calls: Call[], ...tools: string[]): Reply {
  if (calls.length > 0) return calling(...calls);
  const made = callsOf(request, ...tools).filter(({ output }) => output).length;
  return finishing(made > 0 ? "done" : "nothing_to_do", `Suggestions made: ${made}.`);
}

type Profile = { id: string; website: string; city: string | null; failingSince?: string };

/** It knows one way of saying where somebody is. */
function keeping({ id, website, city, failingSince }: Profile, page: Page | undefined): Call[] {
  if (!page) return failingSince ? [["profile_unlist", { id, failedFetch: website, reason: "Its site fails." }]] : [];
  const [quote, , now] = sentencesOf(page).flatMap((sentence) => BASED_IN.exec(sentence) ?? []);
  const change = quote && now !== city && { id, city: now, quotes: quoting(page, quote), reason: "It has moved." };
  return change ? [["profile_edit", change]] : [];
}

const keeper: Role = {
  plays: (request) => offers(request, "profile_unlist") && workOf<{ profiles?: [] }>(request)?.profiles !== undefined,
  answer(request) {
    const profiles = workOf<{ profiles: Profile[] }>(request)?.profiles ?? [];
    const turns = [
      () => profiles.map(({ website }) => reading(website)),
      () => profiles.flatMap((profile) => keeping(profile, pagesRead(request).get(profile.website))),
    ];
    return going(request, turns[turnOf(request)]?.() ?? [], "profile_edit", "profile_unlist");
  },
};

function listing(website: unknown, page: Page | undefined): Call[] {
  const [first = "", description, ...rest] = page ? sentencesOf(page) : [];
  const [, name, city] = BASED_IN.exec(first) ?? [];
  if (!page || !name || !description) return [];
  const withAddress = rest.filter((sentence) => sentence.includes("@"));
  const [email] = addressesMentioned(withAddress.join(" "));
  const quotes = quoting(page, first, description, ...withAddress.slice(0, 1));
  return [["profile_add", { name, website, city, description, email, quotes, reason: "A search found it." }]];
}

/** Its search finds nobody, unless a simulation supplies the results. */
const scout: Role = {
  plays: (request) => offers(request, "profile_add") && workOf<{ lookFor?: string }>(request)?.lookFor !== undefined,
  answer(request) {
    const query = workOf<{ lookFor: string }>(request)?.lookFor ?? "";
    if (turnOf(request) === 0)
      return {
        content: [{ type: "web_search", query, results: [] }, ...calling(["profile_list", { limit: 1 }]).content],
      };
    const turns = [
      () => webResultsOf(request).map(({ url }) => reading(url)),
      () => [...pagesRead(request)].flatMap(([url, page]) => listing(url, page)),
    ];
    return going(request, turns[turnOf(request) - 1]?.() ?? [], "profile_add");
  },
};

type Shown = { id: string; text: string; sources: { id: string; url?: string }[] };

/** A source whose text has changed has another id. Its last sentence is taken for the news. */
function refreshing({ id, text, sources }: Shown, pages: Map<unknown, Page | undefined>): Call[] {
  const page = sources.map(({ url }) => pages.get(url)).find((one) => one && !text.includes(one.id));
  const news = page && sentencesOf(page).at(-1);
  if (!page || !news || text.includes(news)) return [];
  const update = { id, verdict: "extends", finding: "Its source says more now.", quotes: quoting(page, news) };
  return [["update_start", { ...update, reason: "Its visits fall." }]];
}

const refresher: Role = {
  plays: (request) => workOf<{ countedDays?: number }>(request)?.countedDays !== undefined,
  answer(request) {
    const articles = workOf<{ articles: { id: string }[] }>(request)?.articles ?? [];
    const shown = callsOf<Shown>(request, "article_show").flatMap(({ output }) => output ?? []);
    const turns = [
      () => articles.map(({ id }): Call => ["article_show", { id }]),
      () => shown.flatMap(({ sources }) => sources.flatMap(({ url }) => (url ? [reading(url)] : []))),
      () => shown.flatMap((article) => refreshing(article, pagesRead(request))),
    ];
    return going(request, turns[turnOf(request)]?.() ?? [], "update_start");
  },
};

export const upkeepRoles: Role[] = [keeper, scout, refresher];
