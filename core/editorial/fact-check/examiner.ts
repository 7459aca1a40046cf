import type { Source } from "../../../d1/schema/corpus.ts";
import type { Context } from "../../base/context.ts";
import { notFound } from "../../base/operation.ts";
import type { Refusal } from "../../base/refusal.ts";
import { objectionsTo } from "../../corpus/extraction/verified.ts";
import { dateOf } from "../../corpus/source-age.ts";
import { citedSources, pagesOf } from "../../corpus/sources.ts";
import { UNREAD } from "../../corpus/transcription/pages.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import type { Text } from "./answers.ts";
import type { Examiner } from "./check.ts";
import { storedAnswers } from "./results.ts";

const NAMED_AUTHORS = 6;

/** As a list of references has it, so that it reads in any language. */
function recordOf(source: Source): string | undefined {
  const { authors, publisher } = source;
  const names = authors.slice(0, NAMED_AUTHORS).join("; ") + (authors.length > NAMED_AUTHORS ? " et al." : "");
  return [names, publisher, source.preprint && "Preprint", dateOf(source)].filter(Boolean).join(" · ") || undefined;
}

async function textOf(ctx: Context, id: string): Promise<Text | Refusal> {
  const [source] = await citedSources(ctx, [id]);
  if (!source) return notFound("source", id);
  const [pages, extraction] = await Promise.all([pagesOf(ctx, id), objectionsTo(ctx, id)]);
  const { title, language, extent } = source;
  return {
    id,
    title,
    language,
    pages,
    extraction,
    paged: source.pages !== null,
    abridged: extent !== "full" || pages.includes(UNREAD),
    record: recordOf(source),
  };
}

/** Checks against the owner's stored sources, and keeps its answers in D1. `ask` is that of the fact checker's playbook. */
export function examinerOf(ctx: Context, ask: Ask): Examiner {
  return { ask, read: (source) => textOf(ctx, source), ...storedAnswers(ctx) };
}
