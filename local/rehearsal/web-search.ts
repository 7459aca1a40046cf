import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import { storyUrl } from "../sample/sample.ts";
import { STORIES } from "../sample/stories.ts";
import type { ReplyBlock } from "../stand-ins/anthropic/answerer.ts";

type WebSearch = Extract<ReplyBlock, { type: "web_search" }>;

/** The rehearsal's web is the sample news site. A story is found if its title or summary has a long word of the query. */
export function searchingTheWeb(query: string): WebSearch {
  const words = query.toLowerCase().match(/\p{L}{5,}/gu) ?? [];
  const scored = STORIES.map((story) => {
    const text = `${story.title} ${story.summary}`.toLowerCase();
    return { story, score: words.filter((word) => text.includes(word)).length };
  });
  const best = Math.max(1, ...scored.map(({ score }) => score));
  const results = scored
    .filter(({ score }) => score === best)
    .map(({ story }) => ({ url: storyUrl(story), title: story.title }));
  return { type: "web_search", query, results };
}

/** The pages that the searches so far have found. */
export function webResultsOf({ messages }: MessageCreateParams): { url: string }[] {
  return messages
    .flatMap(({ content }) => (typeof content === "string" ? [] : content))
    .flatMap((block) => (block.type === "web_search_tool_result" && Array.isArray(block.content) ? block.content : []));
}
