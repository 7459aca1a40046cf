import { and, eq, inArray, lte, ne, not, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { z } from "zod";
import { contacts, organisationKeys, organisations, possibleDuplicates } from "../../d1/schema/directory.ts";
import { trash } from "../../d1/schema/governance.ts";
import { runs, steps } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import type { Context, Write } from "../base/context.ts";
import { mentionOf } from "../base/mentions.ts";
import { operation } from "../base/operation.ts";
import type { Sweep } from "../base/parts.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { said } from "../base/shapes.ts";
import { anAddress } from "./contact-operations.ts";
import { contactIdOf, profilesOf } from "./contacts.ts";
import { freeTextNaming, redactFreeText } from "./erasure/free-text.ts";
import { addressHash, suppress, suppressionOf } from "./suppression.ts";

/** What one area holds about the person at an address. */
export interface Holding {
  /** For the person to read. */
  records: Record<string, unknown>;
  /** The subjects of the runs that saw their data. */
  subjects: string[];
  /** Their files in the bucket. */
  files: string[];
  erase: Write;
  /** Takes them out of what is shared with other matters and stays. `runIds` are all runs that saw their data. Safe to repeat. */
  scrub?(runIds: string[]): Promise<Write>;
  /** Names what has their address and is not erased, since a person has to decide on it. */
  stays?: string[];
}

declare module "../base/parts.ts" {
  interface Parts {
    personalData: (ctx: Context, address: string) => Promise<Holding>;
    /** The addresses by which the desk itself works. They stand in everybody's mail, so they are never erased. */
    ownAddresses: (ctx: Context) => (string | undefined)[];
  }
}

export function isOwnAddress(ctx: Context, address: string): boolean {
  return ctx.parts("ownAddresses").some((addresses) => addresses(ctx).includes(address));
}

const PURGE_BATCH = 100;

export const BEING_READ: Refusal = refusal(
  "BUSY",
  "A run is reading their data and would leave a transcript. Erase again in a minute.",
);

const stepsAbout = (ctx: Context, subjects: string[]): SQL =>
  inArray(steps.runId, ctx.store.select(runs, runs.id, among(runs.subject, subjects)));

/** Rows go last, so a crash can be made good by a repeat. */
async function purgeSteps(ctx: Context, where: SQL, files: string[]): Promise<Write> {
  const told = await ctx.store.pick(steps, { key: steps.key }, { where });
  await ctx.files.delete([...files, ...told.map(({ key }) => key)]);
  return ctx.store.delete(steps, where);
}

/** Deletes files and the transcripts of the runs about these subjects. */
export function purge(ctx: Context, subjects: string[], files: string[] = []): Promise<Write> {
  return purgeSteps(ctx, stepsAbout(ctx, subjects), files);
}

/** The runs in whose transcripts the address or one of these subjects comes up, whatever the run was about. */
async function runsNaming(ctx: Context, address: string, subjects: string[]): Promise<string[]> {
  const named = among(sql`mention.value`, [mentionOf(address), ...subjects]);
  const where = sql`exists (select 1 from json_each(${steps.mentions}) as mention where ${named})`;
  return (await ctx.store.pick(steps, { id: steps.runId }, { where, groupBy: [steps.runId] })).map(({ id }) => id);
}

export async function contactHolding(ctx: Context, address: string): Promise<Holding> {
  const id = contactIdOf(ctx, address);
  const [profile] = await profilesOf(ctx, await ctx.store.all(contacts, { where: eq(contacts.id, id) }));
  const colleagues = ctx.store.exists(
    contacts,
    and(eq(contacts.organisationId, organisations.id), ne(contacts.id, id)),
  );
  const isThere = (column: SQLiteColumn) => ctx.store.exists(organisations, eq(organisations.id, column));
  return {
    records: { contact: profile ?? null },
    subjects: [id],
    files: [],
    erase: [
      // A firm of one is personal data too.
      profile && ctx.store.delete(organisations, and(eq(organisations.id, profile.organisationId), not(colleagues))),
      ctx.store.delete(organisationKeys, not(isThere(organisationKeys.organisationId))),
      ctx.store.delete(
        possibleDuplicates,
        or(not(isThere(possibleDuplicates.first)), not(isThere(possibleDuplicates.second))),
      ),
      ctx.store.delete(contacts, eq(contacts.id, id)),
      ctx.store.delete(trash, and(eq(trash.kind, "contact"), eq(trash.id, id))),
    ],
  };
}

async function holdingsOf(ctx: Context, address: string): Promise<Required<Holding> & { runIds: string[] }> {
  const all = await Promise.all(ctx.parts("personalData").map((holding) => holding(ctx, address)));
  const subjects = all.flatMap((holding) => holding.subjects);
  return {
    subjects,
    runIds: await runsNaming(ctx, address, subjects),
    records: Object.assign({}, ...all.map(({ records }) => records)),
    files: all.flatMap(({ files }) => files),
    erase: all.map(({ erase }) => erase),
    scrub: (runIds) => Promise.all(all.map(async (holding) => holding.scrub?.(runIds))),
    stays: all.flatMap(({ stays = [] }) => stays),
  };
}

export const exportContact = operation({
  name: "contact_export",
  summary: "Give all that is held about the person at an address: directory, mails, raw files, chats and transcripts.",
  callers: ["operator"],
  input: z.object({ email: anAddress }),
  output: z.looseObject({
    email: z.string(),
    suppressed: z.string().nullable(),
    transcripts: z.array(z.unknown()),
    namedIn: z
      .array(z.string())
      .describe("Runs, pages, documents and rows that name them among other people's matters"),
  }),
  async run(ctx, { email }) {
    const { records, subjects, runIds, stays } = await holdingsOf(ctx, email);
    const told = await ctx.store.all(steps, { where: stepsAbout(ctx, subjects), orderBy: steps.seq });
    const transcripts = await Promise.all(
      told.map(async ({ runId, at, key }) => ({ runId, at, said: await (await ctx.files.get(key))?.json() })),
    );
    const otherRuns = runIds.filter((id) => !told.some(({ runId }) => runId === id));
    const namedIn = [...otherRuns, ...stays, ...(await freeTextNaming(ctx, email))];
    return { email, suppressed: (await suppressionOf(ctx, email)) ?? null, ...records, transcripts, namedIn };
  },
});

/** Gives the names of what stays. Whatever leads to a file is deleted after that file, so a repeat finishes what a crash began. */
export async function erasePerson(ctx: Context, email: string): Promise<string[] | Refusal> {
  const suppression = await suppress(ctx, addressHash(ctx, email), "erased");
  const { subjects, runIds, files, erase, scrub, stays } = await holdingsOf(ctx, email);
  const sawThem = or(among(runs.subject, subjects), among(runs.id, runIds));
  const reading = and(eq(runs.state, "running"), sawThem);
  if ((await ctx.store.count(runs, reading)) > 0) return BEING_READ;

  await redactFreeText(ctx, email);
  const no = await ctx.commit(
    { holds: not(ctx.store.exists(runs, reading)), otherwise: BEING_READ },
    suppression,
    await scrub(runIds),
    await purgeSteps(ctx, inArray(steps.runId, ctx.store.select(runs, runs.id, sawThem)), files),
    erase,
  );
  return no ?? stays;
}

export const eraseContact = operation({
  name: "contact_erase",
  summary:
    "Erase all that is held about the person at an address, for good. Only a hash stays, which suppresses the address.",
  callers: ["operator"],
  input: z.object({ email: anAddress }),
  output: said,
  async run(ctx, { email }) {
    if (isOwnAddress(ctx, email))
      return refusal(
        "OWN_ADDRESS",
        "The desk works with this address, as mail.operator or in MAIL_ACCOUNTS. Replace it there first. " +
          "To remove only a contact that has it, put that in the trash.",
      );
    const stays = await erasePerson(ctx, email);
    if (refused(stays)) return stays;
    const erased = "Erased. A hash of the address stays, so that it is never written to again.";
    const left = `The address still stands in ${stays.join(", ")}. Edit or settle that, then erase again.`;
    return { message: stays.length > 0 ? `${erased} ${left}` : erased };
  },
});

/** Ends the retention of the transcripts in which outreach was written. */
export const contactRetention: Sweep = {
  due: contacts.purgeAt,
  async advance(ctx) {
    const where = lte(contacts.purgeAt, ctx.now());
    const ids = (await ctx.store.all(contacts, { where, limit: PURGE_BATCH })).map(({ id }) => id);
    await ctx.commit(await purge(ctx, ids), ctx.store.update(contacts, { purgeAt: null }, among(contacts.id, ids)));
  },
};
