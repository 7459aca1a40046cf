import { eq } from "drizzle-orm";
import { z } from "zod";
import { runs } from "../../d1/schema/runs.ts";
import { type Actor, actorName, SYSTEM } from "../base/actor.ts";
import type { Context } from "../base/context.ts";
import { checked as checkedInput } from "../base/input-faults.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { documentRefusal, readYaml } from "../base/yaml-document.ts";
import {
  type Change,
  type Checked,
  type Done,
  type Evidence,
  evidence,
  type Ground,
  kindFor,
  type SuggestionKind,
} from "./kind.ts";

const texts = z.record(z.string(), z.string());

/** A change that waits for a person. It is the payload of an approval, or a part of one. */
export const aSuggestion = z.object({
  operation: z.string(),
  input: z.record(z.string(), z.json()),
  subject: z.string(),
  title: z.string(),
  before: texts,
  after: texts,
  /** Set where any change to the subject voids it, and not only one to the fields in `before`. */
  version: z.int().optional(),
  /** Who made it, as rows name an actor. */
  by: z.string(),
  reason: z.string().optional(),
  evidence: z.array(evidence),
  checked: z.object({ fields: z.array(z.string()), firsthand: z.boolean() }).optional(),
});
export type Suggestion = z.infer<typeof aSuggestion>;

export interface Request {
  operation: string;
  input: unknown;
  reason?: string;
  /** Code must have found it. */
  evidence?: Evidence[];
  /** What a model's wording is checked against. */
  grounds?: Ground[];
  /** For a caller that has made the fact check itself. */
  checked?: Checked;
}

/** The code of the refusal of a suggestion whose subject has changed. */
export const LAPSED = "LAPSED";
/** The code of a refusal that the person who decides can clear, by editing. */
export const AMBIGUOUS = "AMBIGUOUS";

/** The fields that an edit cannot change, since they say what it is about. */
export const FIXED_FIELDS = ["id", "revision"];

export function changedFields({ before, after }: Pick<Change, "before" | "after">): string[] {
  return Object.keys(after).filter((field) => after[field] !== (before[field] ?? ""));
}

/** Whether the fact check has borne out all that it changes, on its subject's own website. */
export function isFactChecked(suggestion: Suggestion): boolean {
  const { fields = [], firsthand = false } = suggestion.checked ?? {};
  return firsthand && changedFields(suggestion).every((field) => fields.includes(field));
}

export function inputOf(kind: SuggestionKind, given: unknown): { input: unknown } | Refusal {
  const input = checkedInput(kind.input, given);
  return refused(input) ? input : { input };
}

/** A suggestion that has not been tried or checked. */
export async function draftSuggestion(ctx: Context, request: Request): Promise<Suggestion | Refusal> {
  const { operation, reason, evidence = [], checked } = request;
  const kind = kindFor(ctx, operation);
  if (refused(kind)) return kind;
  const given = inputOf(kind, request.input);
  if (refused(given)) return given;
  const change = await kind.read(ctx, given.input);
  if (refused(change)) return change;
  const input = JSON.parse(JSON.stringify(given.input));
  const version = ctx.actor.kind === "agent" ? change.version : undefined;
  return { ...change, version, operation, input, by: actorName(ctx.actor), reason, evidence, checked };
}

/** Why it could not be carried out now; undefined if it could, or if the person who decides can see to that. */
export async function trialRefusal(ctx: Context, suggestion: Suggestion): Promise<Refusal | undefined> {
  const kind = kindFor(ctx, suggestion.operation);
  if (refused(kind)) return kind;
  const tried = kind.fetches ? undefined : await kind.carryOut(ctx, suggestion.input, suggestion.evidence);
  return refused(tried) && tried.code !== AMBIGUOUS ? tried : undefined;
}

/** What a model has worded is checked before a person is asked, so that nobody spends a decision on what would fail. */
export async function factChecked(
  ctx: Context,
  suggestion: Suggestion,
  grounds: Ground[],
): Promise<Suggestion | Refusal> {
  const kind = kindFor(ctx, suggestion.operation);
  if (refused(kind)) return kind;
  if (suggestion.checked || !("run" in ctx.actor)) return suggestion;
  const checked = await kind.check?.(ctx, suggestion.input, grounds);
  return refused(checked) ? checked : { ...suggestion, checked };
}

/** A suggestion that could be carried out and has passed the fact check. Nothing is stored. */
export async function makeSuggestion(ctx: Context, request: Request): Promise<Suggestion | Refusal> {
  const draft = await draftSuggestion(ctx, request);
  return refused(draft) ? draft : ((await trialRefusal(ctx, draft)) ?? factChecked(ctx, draft, request.grounds ?? []));
}

/** Why it no longer applies; undefined while it does. */
export async function lapseOf(ctx: Context, suggestion: Suggestion): Promise<Refusal | undefined> {
  const { before, version } = suggestion;
  const lapsed = (why: string) => refusal(LAPSED, `This suggestion is void. ${why}`);
  const kind = kindFor(ctx, suggestion.operation);
  if (refused(kind)) return lapsed(kind.message);
  const given = inputOf(kind, suggestion.input);
  const now = refused(given) ? given : await kind.read(ctx, given.input);
  if (refused(now)) return lapsed(now.message);
  const isSame = Object.keys(before).every((field) => before[field] === now.before[field]);
  if (!isSame || (version ?? now.version) !== now.version) return lapsed("What it is about has changed since.");
}

/** A restore may have taken the run. The public is told the same of the system as of the agent. */
async function makerOf(ctx: Context, by: string): Promise<Actor> {
  const [kind = "", id = ""] = by.split(/:(.*)/s);
  if (kind === "token") return { kind, id, role: "editor" };
  const run = await ctx.store.one(runs, eq(runs.id, id));
  return run ? { kind: "agent", run } : SYSTEM;
}

function editedInput(kind: SuggestionKind, { input }: Suggestion, edit?: string): { input: unknown } | Refusal {
  if (edit === undefined) return inputOf(kind, input);
  if (kind.editedField) return inputOf(kind, { ...input, [kind.editedField]: edit });
  const fixed = Object.fromEntries(Object.entries(input).filter(([field]) => FIXED_FIELDS.includes(field)));
  const whole = z.preprocess((given) => (typeof given === "object" ? { ...given, ...fixed } : given), kind.input);
  const { value, problems } = readYaml(edit, whole);
  return value ? { input: value } : documentRefusal("edit", problems);
}

/** The writes that carry it out as its maker, and never with the rights of the person who has agreed. */
export async function carryOut(ctx: Context, suggestion: Suggestion, edit?: string): Promise<Done | Refusal> {
  const kind = (await lapseOf(ctx, suggestion)) ?? kindFor(ctx, suggestion.operation);
  if (refused(kind)) return kind;
  const given = editedInput(kind, suggestion, edit);
  if (refused(given)) return given;
  return kind.carryOut(ctx.as(await makerOf(ctx, suggestion.by)), given.input, suggestion.evidence);
}
