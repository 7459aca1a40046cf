import { and, eq, lte } from "drizzle-orm";
import { type InboundMail, inboundMails } from "../../../d1/schema/mail.ts";
import { among } from "../../../d1/store.ts";
import { keys } from "../../../r2-assets/keys.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { logError } from "../../base/log.ts";
import { rowSweep, type Sweep } from "../../base/parts.ts";
import { signedUrlOf } from "../../base/signatures.ts";
import { after, DAY, MINUTE } from "../../base/time.ts";
import { purge } from "../../directory/privacy.ts";
import { handToPerson, inState } from "./attention.ts";
import { sortMail } from "./sort.ts";

interface Envelope {
  from: string | null;
  to: string;
}

const MAX_SORTINGS = 3;
const PURGE_BATCH = 100;

/** Stores a mail, and throws only if that failed. Sorting follows at once; what fails is left to the tick. */
export async function receiveMail(ctx: Context, raw: Uint8Array, envelope: Envelope): Promise<void> {
  const now = ctx.now();
  const envelopeTo = envelope.to.toLowerCase();
  const id = `in_${hashOf(`${ctx.owner} ${envelopeTo} ${hashOf(raw)}`).slice(0, 24)}`;
  if (await findInbound(ctx, id)) return;
  await ctx.files.put(keys.rawMail(id), raw, "message/rfc822");
  const times = {
    receivedAt: now,
    dueAt: after(now, MINUTE),
    purgeAt: after(now, ctx.settings.mail.retentionDays * DAY),
  };
  const envelopeFrom = envelope.from?.toLowerCase() ?? null;
  await ctx.commit(ctx.store.insert(inboundMails, { id, state: "stored", envelopeFrom, envelopeTo, ...times }));
  await findInbound(ctx, id)
    .then((row) => row && sortMail(ctx, row, raw))
    .catch((error: unknown) => logError("sort", error, { owner: ctx.owner, mail: id }));
}

export function findInbound(ctx: Context, id: string): Promise<InboundMail | undefined> {
  return ctx.store.one(inboundMails, eq(inboundMails.id, id));
}

/** The mail as it arrived; undefined once its retention has ended. */
export async function rawMail(ctx: Context, id: string): Promise<Uint8Array | undefined> {
  const object = await ctx.files.get(keys.rawMail(id));
  return object ? new Uint8Array(await object.arrayBuffer()) : undefined;
}

/** A short-lived link to the same. */
export async function rawMailUrl(
  ctx: Context,
  { id, purgeAt }: Pick<InboundMail, "id" | "purgeAt">,
): Promise<string | null> {
  return purgeAt && signedUrlOf(ctx, keys.rawMail(id));
}

async function takeUp(ctx: Context, row: InboundMail): Promise<unknown> {
  if (row.state === "waiting") return ctx.commit(handToPerson(ctx, row, "The model has not read it within a day."));
  if (row.sortings >= MAX_SORTINGS) return ctx.commit(handToPerson(ctx, row, "It could not be read."));
  // Counted first, since a mail that ends the process would otherwise end every tick.
  const unchanged = and(inState(row), eq(inboundMails.sortings, row.sortings));
  const taken = await ctx.commit(
    onlyIf(ctx.store.exists(inboundMails, unchanged), "TAKEN", "Another tick came first."),
    ctx.store.update(inboundMails, { sortings: row.sortings + 1, dueAt: after(ctx.now(), MINUTE) }, unchanged),
  );
  const raw = taken ? undefined : await rawMail(ctx, row.id);
  return raw && sortMail(ctx, row, raw);
}

/** Sorts what a crash left unsorted, and gives a person what the model has left unread. It needs no model and no switch. */
export const inboundSweep = rowSweep(inboundMails, inboundMails.dueAt, takeUp);

/** Ends the retention of raw mail and of the transcripts that quote it. What the sender newly wrote stays in its thread. */
export const mailRetention: Sweep = {
  due: inboundMails.purgeAt,
  async advance(ctx) {
    const due = { where: lte(inboundMails.purgeAt, ctx.now()), limit: PURGE_BATCH };
    const ids = (await ctx.store.pick(inboundMails, { id: inboundMails.id }, due)).map(({ id }) => id);
    await ctx.commit(
      await purge(ctx, ids, ids.map(keys.rawMail)),
      ctx.store.update(inboundMails, { purgeAt: null, mentions: null }, among(inboundMails.id, ids)),
    );
  },
};
