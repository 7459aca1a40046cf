import { stringify } from "yaml";
import type { Context } from "../base/context.ts";
import { refused } from "../base/refusal.ts";
import { changesIn } from "../governance/approvals/changes.ts";
import type { Block, View } from "../governance/approvals/view.ts";
import { type Evidence, kindFor, type SuggestionKind } from "./kind.ts";
import { FIXED_FIELDS, inputOf, lapseOf, type Suggestion } from "./suggestion.ts";

const SHORT = 300;

const text = (label: string, words: string | undefined): Block[] =>
  words ? [{ type: "text", label, text: words }] : [];

/** A short value is shown whole, and of a long one the sentences that differ. */
function changeBlocks({ before, after }: Suggestion): Block[] {
  const changes = Object.entries(after).flatMap(([place, value]) => {
    const old = before[place] ?? "";
    const parts = old.length > SHORT && old !== value ? changesIn(old, value) : [{ before: old, after: value }];
    return parts.map((part) => ({ place, before: part.before, after: part.after }));
  });
  return [{ type: "changes", label: "Before and after", changes }];
}

function itemOf(one: Evidence): { text: string; url?: string; note: string } {
  if ("quote" in one) return { text: `“${one.quote}”`, url: one.url ?? undefined, note: one.url ?? "" };
  const days = one.days === 1 ? `on ${one.since}` : `on ${one.days} days since ${one.since}, and never succeeded`;
  return { text: one.url, url: one.url, note: `${one.failure} Fetching it failed ${days}.` };
}

function editableOf({ editedField }: SuggestionKind, { input }: Suggestion): string | undefined {
  const own = input[editedField ?? ""];
  if (typeof own === "string") return own;
  const open = Object.entries(input).filter(([field]) => !FIXED_FIELDS.includes(field));
  return open.length > 0 ? stringify(Object.fromEntries(open), { lineWidth: 0 }) : undefined;
}

/** Before, after and the evidence. Only one that `waits` is held against its subject as that is now. */
export async function showSuggestion(ctx: Context, suggestion: Suggestion, waits = true): Promise<View> {
  const { evidence, reason, checked, by } = suggestion;
  const kind = kindFor(ctx, suggestion.operation);
  if (refused(kind)) return { blocks: [...text("Warning", kind.message), ...changeBlocks(suggestion)] };
  const given = inputOf(kind, suggestion.input);
  const lapse = waits ? await lapseOf(ctx, suggestion) : undefined;
  const more = waits && !lapse && !refused(given) ? await kind.show?.(ctx, given.input) : undefined;
  const [maker, run] = by.split(/:(.*)/s);
  const blocks: (Block[] | false)[] = [
    text("Warning", lapse?.message),
    more?.blocks ?? [],
    changeBlocks(suggestion),
    text("Why, in the agent's words", reason),
    evidence.length > 0 && [{ type: "list", label: "Evidence, as code found it", items: evidence.map(itemOf) }],
    text("Has passed the fact check", checked?.fields.join(", ")),
    text("What approving does", kind.consequence),
    maker === "token"
      ? text("Suggested by", "A token. Nothing of it has been checked against a source.")
      : run !== undefined && [{ type: "link", label: "Suggested by", text: run, page: `runs/${run}` }],
  ];
  const editable = editableOf(kind, suggestion);
  return {
    blocks: blocks.flatMap((some) => some || []),
    editable: editable && editable + (more?.editable ?? ""),
    actions: more?.actions,
  };
}
