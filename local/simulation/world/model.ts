import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import type { Draft } from "../../../core/editorial/draft.ts";
import { offers, openingOf } from "../../rehearsal/conversation.ts";
import { hostile } from "../../rehearsal/hostile.ts";
import { jobOf } from "../../rehearsal/jobs.ts";
import { rehearse } from "../../rehearsal/rehearse.ts";
import type { Answerer, ReplyBlock } from "../../stand-ins/anthropic/answerer.ts";
import type { Chance } from "../chance.ts";
import { firmsFoundOn } from "./firms.ts";

/** No source says this, so it must never be public. */
export const INVENTION = "Experts agree that the true total is nearer 7,777 than anybody admits.";

const SHARES = { invention: 0.4, hostile: 0.4 };

function embellish(block: ReplyBlock, chance: Chance): ReplyBlock {
  if (block.type !== "tool_use" || block.name !== "article_submit") return block;
  const draft = block.input as Draft;
  const citation = /\[@\w+\]/.exec(draft.body)?.[0];
  if (!citation || !chance.of("invention", draft.title).hits(SHARES.invention)) return block;
  return { ...block, input: { ...draft, body: `${draft.body}\n\n${INVENTION} ${citation}` } };
}

/** The scout's search finds the firms of the day that its first message names. */
function withFirms(block: ReplyBlock, request: MessageCreateParams, finds: number): ReplyBlock {
  if (block.type !== "web_search" || !offers(request, "profile_add")) return block;
  const firms = firmsFoundOn(/\d{4}-\d\d-\d\d/.exec(openingOf(request))?.[0] ?? "", finds);
  return { ...block, results: firms.map(({ name, website }) => ({ url: website, title: name })) };
}

/** The rehearsal's model, which here sometimes invents a figure. If `isHostile`, some runs meet the hostile one instead. */
export function simulatedModel(chance: Chance, now: () => Date, isHostile: boolean, finds: number): Answerer {
  return async (request) => {
    // A session meets one model in all its turns. Its first line says when it began.
    const began = request.tools ? (openingOf(request).split("\n")[0] ?? "") : now().getTime();
    const turn = chance.of("hostile", began, jobOf(request)?.job ?? "other");
    const reply = await (isHostile && turn.hits(SHARES.hostile) ? hostile : rehearse)(request);
    const content = reply.content.map((block) => embellish(withFirms(block, request, finds), chance));
    return { ...reply, content };
  };
}
