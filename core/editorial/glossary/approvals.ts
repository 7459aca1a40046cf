import { and, eq, ne } from "drizzle-orm";
import { z } from "zod";
import { glossary } from "../../../d1/schema/glossary.ts";
import { actorName } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { pagesOf } from "../../corpus/sources.ts";
import { type ApprovalKind, requestApproval } from "../../governance/approvals/approval.ts";
import type { Block } from "../../governance/approvals/view.ts";
import { phraseRefusal } from "../draft.ts";
import { claimsPreview } from "../fact-check/preview.ts";
import { aDefinition, type Definition, definitionRefusal, readDefinitions, writeDefinitions } from "./definitions.ts";
import {
  approveEntry,
  ENTRY_APPROVAL,
  type Entry,
  entriesFor,
  findEntry,
  glossaryLanguage,
  lookupOf,
  newEntry,
} from "./entries.ts";
import { shippedTerms } from "./shipped.ts";

const MAX_AT_ONCE = 60;
const text = (label: string, text: string): Block => ({ type: "text", label, text });

/** Why this may not be an entry, whoever wrote it. */
export function entryRefusal(ctx: Context, wording: Definition): Refusal | undefined {
  return definitionRefusal(wording) ?? phraseRefusal(ctx, writeDefinitions([wording]));
}

const proposal = aDefinition.extend({
  id: z.string(),
  /** The approved wording that it would replace. */
  sourceId: z.string().nullable(),
  checkId: z.string().nullable(),
});

export const entryApproval: ApprovalKind<z.output<typeof proposal>> = {
  ...ENTRY_APPROVAL,
  label: "Glossary entries",
  role: "editor",
  payload: proposal,
  show: async (ctx, proposed) => ({
    blocks: [
      text(proposed.term, proposed.definition),
      ...(proposed.forms.length > 0 ? [text("Also written as", proposed.forms.join(", "))] : []),
      ...(proposed.sourceId ? [text("Until now", (await pagesOf(ctx, proposed.sourceId)).join(" "))] : []),
      text(
        "What you decide",
        proposed.sourceId
          ? "The articles that use this entry get the new wording, and are checked again."
          : "Once you approve it, every article may use it without asking you again.",
      ),
      ...(proposed.checkId
        ? await claimsPreview(ctx, proposed.checkId)
        : [text("Not checked", "It came from a token and rests on no source. You answer for it as for your own.")]),
    ],
    editable: writeDefinitions([proposed]),
  }),
  async approve(ctx, proposed, edit) {
    const [entry, edited] = [
      await findEntry(ctx, proposed.id),
      edit === undefined ? [proposed] : readDefinitions(edit),
    ];
    if (refused(entry)) return entry;
    if (refused(edited)) return edited;
    const [wording, ...more] = edited;
    if (!wording || more.length > 0) return refusal("INVALID_INPUT", "Give one entry, without an empty line in it.");
    const own = (edit !== undefined || !proposed.checkId) && {
      author: actorName(ctx.actor),
      basis: null,
      checkId: null,
    };
    return entryRefusal(ctx, wording) ?? approveEntry(ctx, { ...entry, ...proposed, ...wording, ...own });
  },
  reject: async (ctx, { id }) =>
    ctx.store.update(glossary, { state: "struck" }, and(eq(glossary.id, id), ne(glossary.state, "approved"))),
};

export function askAbout(ctx: Context, entry: Entry): Write {
  const title = `Glossary: ${entry.term}`;
  return requestApproval(ctx, entryApproval, { subject: entry.id, title, payload: proposal.parse(entry) });
}

/** Those of these terms that the glossary lacks, each once. */
async function missing(ctx: Context, terms: Definition[]): Promise<Entry[]> {
  const known = await entriesFor(ctx, terms);
  const entries = terms.map((term) => newEntry(ctx, term, known));
  const distinct = new Map(entries.map((entry) => [lookupOf(glossaryLanguage(ctx), entry.term), entry]));
  return [...distinct.values()].filter(({ lookup }) => known.get(lookup)?.state !== "approved");
}

export async function missingShippedTerms(ctx: Context): Promise<Definition[]> {
  return (await missing(ctx, shippedTerms(ctx.settings.language))).map((entry) => aDefinition.parse(entry));
}

export const shippedApproval: ApprovalKind<{ terms: Definition[] }> = {
  kind: "glossary",
  label: "Terms that come with Nightdesk",
  role: "editor",
  payload: z.object({ terms: z.array(aDefinition) }),
  show: async (_ctx, { terms }) => ({
    blocks: [
      text("What you decide", "Every article may then use these terms. Edit to reword one or to leave it out."),
      { type: "list", label: "Terms", items: terms.map(({ term, definition }) => ({ text: term, note: definition })) },
    ],
    editable: writeDefinitions(terms),
  }),
  async approve(ctx, { terms }, edit) {
    const chosen = edit === undefined ? terms : readDefinitions(edit);
    if (refused(chosen)) return chosen;
    if (chosen.length > MAX_AT_ONCE) return refusal("TOO_LARGE", `Approve at most ${MAX_AT_ONCE} entries at once.`);
    const no = chosen.map((term) => entryRefusal(ctx, term)).find(Boolean);
    return no ?? Promise.all((await missing(ctx, chosen)).map((entry) => approveEntry(ctx, entry)));
  },
  reject: async () => [],
};
