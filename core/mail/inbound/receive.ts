import { and, eq, lte } from "drizzle-orm";
import { type InboundMail, inboundMails } from "../../../d1/schema/mail.ts";
import { among } from "../../../d1/store.ts";
import { keys } from "../../../r2-assets/keys.ts";
import { type Desk, onlyIf, type Write } from "../../desk/desk.ts";
import { hashOf } from "../../desk/ids.ts";
import { logError } from "../../desk/log.ts";
import type { Sweep } from "../../desk/parts.ts";
import { signedUrlOf } from "../../desk/signatures.ts";
import { after, DAY, MINUTE } from "../../desk/time.ts";
import { purge } from "../../directory/privacy.ts";
import { handToPerson, inState } from "./attention.ts";
import { sortMail } from "./sort.ts";

interface Envelope {
  from: string | null;
  to: string;
}

declare module "../../desk/parts.ts" {
  interface Parts {
    /** What must be written before anybody can read a mail that has arrived. */
    beforeMailIsStored: (desk: Desk, raw: Uint8Array) => Promise<Write>;
  }
}

const MAX_SORTINGS = 3;
const SWEEP_BATCH = 10;
const PURGE_BATCH = 100;

/** Stores a mail, and throws only if that failed. Sorting follows at once; what fails is left to the tick. */
export async function receiveMail(desk: Desk, raw: Uint8Array, envelope: Envelope): Promise<void> {
  const now = desk.now();
  const envelopeTo = envelope.to.toLowerCase();
  const id = `in_${hashOf(`${desk.owner} ${envelopeTo} ${hashOf(raw)}`).slice(0, 24)}`;
  if (await findInbound(desk, id)) return;
  await desk.commit(await Promise.all(desk.parts("beforeMailIsStored").map((writes) => writes(desk, raw))));
  await desk.files.put(keys.rawMail(id), raw, "message/rfc822");
  const times = {
    receivedAt: now,
    dueAt: after(now, MINUTE),
    purgeAt: after(now, desk.settings.mail.retentionDays * DAY),
  };
  const envelopeFrom = envelope.from?.toLowerCase() ?? null;
  await desk.commit(desk.store.insert(inboundMails, { id, state: "stored", envelopeFrom, envelopeTo, ...times }));
  await findInbound(desk, id)
    .then((row) => row && sortMail(desk, row, raw))
    .catch((error: unknown) => logError("sort", error, { owner: desk.owner, mail: id }));
}

export function findInbound(desk: Desk, id: string): Promise<InboundMail | undefined> {
  return desk.store.one(inboundMails, eq(inboundMails.id, id));
}

/** The mail as it arrived; undefined once its retention has ended. */
export async function rawMail(desk: Desk, id: string): Promise<Uint8Array | undefined> {
  const object = await desk.files.get(keys.rawMail(id));
  return object ? new Uint8Array(await object.arrayBuffer()) : undefined;
}

/** A short-lived link to the same. */
export async function rawMailUrl(
  desk: Desk,
  { id, purgeAt }: Pick<InboundMail, "id" | "purgeAt">,
): Promise<string | null> {
  return purgeAt && signedUrlOf(desk, keys.rawMail(id));
}

async function takeUp(desk: Desk, row: InboundMail): Promise<unknown> {
  if (row.state === "waiting") return desk.commit(handToPerson(desk, row, "The model has not read it within a day."));
  if (row.sortings >= MAX_SORTINGS) return desk.commit(handToPerson(desk, row, "It could not be read."));
  // Counted first, since a mail that ends the process would otherwise end every tick.
  const unchanged = and(inState(row), eq(inboundMails.sortings, row.sortings));
  const taken = await desk.commit(
    onlyIf(desk.store.exists(inboundMails, unchanged), "TAKEN", "Another tick came first."),
    desk.store.update(inboundMails, { sortings: row.sortings + 1, dueAt: after(desk.now(), MINUTE) }, unchanged),
  );
  const raw = taken ? undefined : await rawMail(desk, row.id);
  return raw && sortMail(desk, row, raw);
}

/** Sorts what a crash left unsorted, and gives a person what the model has left unread. It needs no model and no switch. */
export const inboundSweep: Sweep = {
  due: inboundMails.dueAt,
  async advance(desk) {
    const due = { where: lte(inboundMails.dueAt, desk.now()), orderBy: inboundMails.dueAt, limit: SWEEP_BATCH };
    for (const row of await desk.store.all(inboundMails, due)) await takeUp(desk, row);
  },
};

/** Ends the retention of raw mail and of the transcripts that quote it. What the sender newly wrote stays in its thread. */
export const mailRetention: Sweep = {
  due: inboundMails.purgeAt,
  async advance(desk) {
    const due = { where: lte(inboundMails.purgeAt, desk.now()), limit: PURGE_BATCH };
    const ids = (await desk.store.pick(inboundMails, { id: inboundMails.id }, due)).map(({ id }) => id);
    await desk.commit(
      await purge(desk, ids, ids.map(keys.rawMail)),
      desk.store.update(inboundMails, { purgeAt: null, mentions: null }, among(inboundMails.id, ids)),
    );
  },
};
