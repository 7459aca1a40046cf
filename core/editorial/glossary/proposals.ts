import { and, isNull } from "drizzle-orm";
import { z } from "zod";
import { glossary } from "../../../d1/schema/glossary.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import type { Context, Write } from "../../base/context.ts";
import { refusal, refused } from "../../base/refusal.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import type { Outcome } from "../../runs/task.ts";
import { runStage } from "../../work/driver.ts";
import { checkDefinition } from "../fact-check/definition.ts";
import { examinerOf } from "../fact-check/examiner.ts";
import { recordCheck } from "../fact-check/results.ts";
import { entryRefusal } from "./approvals.ts";
import { aDefinition } from "./definitions.ts";
import { entriesFor, entryFor, moveEntry } from "./entries.ts";
import { entryFlow } from "./flow.ts";

const PER_ARTICLE = 3;
const MAX_WAITING = 30;

/** Without limits, since a bad proposal must not cost the article that comes with it. */
export const proposedTerms = z
  .array(
    z.object({
      term: z.string(),
      definition: z.string().describe("One or two plain sentences, at most 400 characters"),
      forms: z.array(z.string()).describe("Plurals, inflections, abbreviations"),
      source: z.string().describe("The id of the source that says what it means"),
    }),
  )
  .optional()
  .describe(`At most ${PER_ARTICLE} entries for the glossary, for later articles. Most articles have none`);

/** Takes up what the writer proposes, but for terms that are on record. `said` is for the run's summary. */
export async function proposeTerms(
  ctx: Context,
  given: z.output<typeof proposedTerms> = [],
  sources: string[],
): Promise<{ writes: Write; said: string[] }> {
  if (given.length === 0) return { writes: undefined, said: [] };
  const isWaiting = and(among(glossary.state, ["checking", "proposed"]), isNull(glossary.trashedAt));
  const some = given.slice(0, PER_ARTICLE);
  const [known, waiting] = await Promise.all([entriesFor(ctx, some), ctx.store.count(glossary, isWaiting)]);
  const taken = new Set(known.keys());
  const entries = some.map(({ source, ...written }) => {
    const { data } = aDefinition.safeParse(written);
    if (!data) return refusal("INVALID_INPUT", "Its term or definition is too long, too short or malformed.");
    const entry = { ...entryFor(ctx, data, new Map()), basis: source };
    if (taken.has(entry.lookup)) return refusal("EXISTS", `"${entry.term}" is on record.`);
    taken.add(entry.lookup);
    if (!sources.includes(source)) return refusal("UNKNOWN_SOURCE", `"${entry.term}" rests on none of the sources.`);
    if (waiting >= MAX_WAITING) return refusal("TOO_MANY", "Enough entries wait for a person.");
    return entryRefusal(ctx, entry) ?? entry;
  });
  return {
    writes: entries.map((entry) => !refused(entry) && moveEntry(ctx, entry, { state: "checking" })),
    said: entries.map((entry) =>
      refused(entry) ? `A glossary entry was left out: ${entry.message}` : `Proposed "${entry.term}" for the glossary.`,
    ),
  };
}

export function isEntryCheck(run: Run): boolean {
  return run.subject?.startsWith("term_") ?? false;
}

/** The fact checker's work on a proposed entry. Only one that passes reaches a person. */
export function checkEntry(ctx: Context, run: Run, ask: Ask): Promise<Outcome> {
  return runStage(ctx, entryFlow, run, async ({ term, definition: text, language, basis }) => {
    const claims = await checkDefinition(examinerOf(ctx, ask), { term, text, language, source: basis ?? "" });
    if (refused(claims)) return claims;
    const [fault] = claims.flatMap(({ faults }) => faults);
    const { checkId, writes } = recordCheck(ctx, { claims, omissions: [] });
    return {
      summary: `The glossary entry "${term}" ${fault ? `failed. ${fault.message}` : "passed, and waits for a person."}`,
      handIn: (entry) => [writes, moveEntry(ctx, entry, { checkId, state: fault ? "failed" : "proposed" })],
    };
  });
}
