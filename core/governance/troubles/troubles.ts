import { and, eq, inArray, isNotNull, isNull, or, type SQL, sql } from "drizzle-orm";
import { approvals } from "../../../d1/schema/governance.ts";
import { type TroubleRow, troubles } from "../../../d1/schema/troubles.ts";
import { among, type NewRow, rarely } from "../../../d1/store.ts";
import type { Context, Unconditional } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { after } from "../../base/time.ts";
import { openedAt, voided } from "../approvals/approval.ts";
import type { Action } from "../approvals/view.ts";
import { nextDigestAt } from "../notifications/digest-time.ts";

/** The kind of approval as which the inbox lists a trouble. */
export const INCIDENT = "escalation";

/** Names a trouble. Where troubles are looked up or ended, a part that is left out matches any. */
export interface TroubleKey {
  kind: string;
  subject?: string;
  /** A code. Another cause is another trouble, with an alert of its own. */
  cause?: string;
}

export interface Trouble extends TroubleKey {
  /** It goes into the alert, like the cure, so it holds nothing private. */
  title: string;
  /** What happened. */
  detail: string;
  /** The detail holds nothing private either, and goes into the alert too. */
  quotable?: boolean;
  cure: string;
  actions?: Action[];
  runId?: string | null;
  /** Alerts at once instead of waiting for the digest. Default: true. */
  urgent?: boolean;
  /** Code ends it when its cause goes, and until then it is not raised again, even once dismissed. */
  lasting?: boolean;
  /** Puts it on the worklist, with what an hour of it weighs. */
  weight?: number;
  /** Adds to the pieces of work that it holds up. See `endItems`. */
  items?: string[];
  /** What may be behind it. While one of these lasts, this gives no alert of its own. */
  follows?: TroubleKey[];
  /** Nobody is told if it is over within this time. */
  patienceMs?: number;
  expiresAt?: Date;
}

export type Ending = "mended" | "obsolete";

export const keyOf = ({ kind, subject = "", cause = "" }: TroubleKey): string => `${kind}:${subject}:${cause}`;

export const IS_CURRENT = rarely(eq(troubles.current, true));
/** Matches those that a person has been told of. */
export const IS_SHOWN = isNull(troubles.showAt);

/** Matches the troubles of this name that go on. */
export function current({ kind, subject, cause }: TroubleKey): SQL | undefined {
  return and(
    IS_CURRENT,
    eq(troubles.kind, kind),
    subject === undefined ? undefined : eq(troubles.subject, subject),
    cause === undefined ? undefined : eq(troubles.cause, cause),
  );
}

export function hasTrouble(ctx: Context, key: TroubleKey): SQL {
  return ctx.store.exists(troubles, current(key));
}

/** Holds if a trouble of this name, over or not, has had this item. */
export function everHeldUp(ctx: Context, { kind, subject = "" }: TroubleKey, item: string): SQL {
  const named = and(or(IS_CURRENT, isNull(troubles.current)), eq(troubles.kind, kind), eq(troubles.subject, subject));
  return ctx.store.exists(troubles, and(named, sql`${troubles.items} ->> ${`$.${JSON.stringify(item)}`}`));
}

export function currentTroubles(ctx: Context, ...kinds: string[]): Promise<TroubleRow[]> {
  return ctx.store.all(troubles, { where: and(IS_CURRENT, among(troubles.kind, kinds)) });
}

export function withKeyAmong(keys: string[]): SQL | undefined {
  return and(IS_CURRENT, among(sql`${troubles.kind} || ':' || ${troubles.subject} || ':' || ${troubles.cause}`, keys));
}

/** Gives a trouble that goes on its entry in the inbox, unless it has had one. */
export function show(
  ctx: Context,
  trouble: Pick<TroubleRow, "kind" | "subject" | "cause" | "title" | "urgent" | "follows">,
): Unconditional {
  const { store } = ctx;
  const { title, urgent, follows } = trouble;
  // Only the batch knows whether the row is new, and so which id it has.
  const id = store.select(troubles, troubles.id, current(trouble));
  const explained = store.exists(troubles, and(withKeyAmong(follows), IS_SHOWN));
  const notifyAt = sql`iif(${explained}, null, ${(urgent ? ctx.now() : nextDigestAt(ctx)).getTime()})`;
  const subject = [trouble.kind, trouble.subject, trouble.cause].filter(Boolean).join(":");
  const entry = { id, kind: INCIDENT, subject, payload: sql`json_quote(${id})`, hash: id };
  const row = { ...entry, title, urgent, notifyAt, createdAt: ctx.now(), ...openedAt(ctx) };
  return [
    store.insert(approvals, row as unknown as NewRow<typeof approvals>, { key: [approvals.id], set: { title } }),
    store.update(troubles, { showAt: null }, and(current(trouble), isNotNull(troubles.showAt))),
  ];
}

const patchOf = (items: string[], value: true | null) => Object.fromEntries(items.map((item) => [item, value]));
const patched = (patch: object) => sql`json_patch(${troubles.items}, ${JSON.stringify(patch)})`;

/** Puts a trouble on record and in front of a person, with one alert. Reported again, it only gets its present words. */
export function reportTrouble(ctx: Context, trouble: Trouble): Unconditional {
  const { kind, subject = "", cause = "", title, detail, cure, actions = [], urgent = true, patienceMs } = trouble;
  const words = { title, detail, cure, actions, runId: trouble.runId ?? null, expiresAt: trouble.expiresAt ?? null };
  const items = patchOf(trouble.items ?? [], true);
  const row = {
    ...words,
    id: newId("ap"),
    kind,
    subject,
    cause,
    urgent,
    items: items as Record<string, true>,
    state: "open" as const,
    current: true,
    lasting: trouble.lasting ?? false,
    quotable: trouble.quotable ?? false,
    weight: trouble.weight ?? 0,
    follows: trouble.follows?.map(keyOf) ?? [],
    since: ctx.now(),
    showAt: patienceMs ? after(ctx.now(), patienceMs) : null,
  };
  const key = [troubles.current, troubles.kind, troubles.subject, troubles.cause];
  return [
    ctx.store.insert(troubles, row, { key, set: { ...words, items: patched(items) } }),
    !patienceMs && show(ctx, row),
  ];
}

/** Ends the troubles that match, and takes them out of the inbox. One that nobody was told of leaves no row. */
export function endTroublesWhere(ctx: Context, where: SQL | undefined, ending: Ending): Unconditional {
  const { store } = ctx;
  const listed = and(inArray(approvals.id, store.select(troubles, troubles.id, where)), isNull(approvals.decidedAt));
  return [
    store.update(approvals, voided(ctx), listed),
    store.delete(troubles, and(where, isNotNull(troubles.showAt))),
    store.update(troubles, { state: ending, current: null, expiresAt: null, endedAt: ctx.now() }, where),
  ];
}

export function endTrouble(ctx: Context, key: TroubleKey, ending: Ending = "mended"): Unconditional {
  return endTroublesWhere(ctx, current(key), ending);
}

/** Takes pieces of work off a trouble, and ends it if they were the last. */
export function endItems(ctx: Context, key: TroubleKey, items: string[], ending: Ending = "mended"): Unconditional {
  return [
    ctx.store.update(troubles, { items: patched(patchOf(items, null)) }, current(key)),
    endTroublesWhere(ctx, and(current(key), eq(troubles.items, {})), ending),
  ];
}

/** For code that sees all of a kind at once: reports these, and ends the others as mended. */
export async function setTroubles(ctx: Context, kind: string, found: Omit<Trouble, "kind">[]): Promise<Unconditional> {
  const now = found.map((trouble) => ({ ...trouble, kind, lasting: true }));
  const keys = new Set(now.map(keyOf));
  const over = (await currentTroubles(ctx, kind)).filter((row) => !keys.has(keyOf(row)));
  return [now.map((trouble) => reportTrouble(ctx, trouble)), over.map((row) => endTrouble(ctx, row))];
}
