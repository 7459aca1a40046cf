import { and, eq, inArray, lte, ne, not, type SQL } from "drizzle-orm";
import { z } from "zod";
import { contacts, organisations } from "../../d1/schema/directory.ts";
import { trash } from "../../d1/schema/governance.ts";
import { runs, steps } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import { type Desk, onlyIf, type Write } from "../desk/desk.ts";
import { operation } from "../desk/operation.ts";
import type { Sweep } from "../desk/parts.ts";
import type { Refusal } from "../desk/refusal.ts";
import { said } from "../desk/shapes.ts";
import { anAddress } from "./contact-operations.ts";
import { contactIdOf, profilesOf } from "./contacts.ts";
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
}

declare module "../desk/parts.ts" {
  interface Parts {
    personalData: (desk: Desk, address: string) => Promise<Holding>;
  }
}

const PURGE_BATCH = 100;

const stepsAbout = (desk: Desk, subjects: string[]): SQL =>
  inArray(steps.runId, desk.store.select(runs, runs.id, among(runs.subject, subjects)));

/** Deletes files and the transcripts of the runs about these subjects. Rows go last, so a crash can be made good by a repeat. */
export async function purge(desk: Desk, subjects: string[], files: string[] = []): Promise<Write> {
  const told = await desk.store.pick(steps, { key: steps.key }, { where: stepsAbout(desk, subjects) });
  await desk.files.delete([...files, ...told.map(({ key }) => key)]);
  return desk.store.delete(steps, stepsAbout(desk, subjects));
}

export async function contactHolding(desk: Desk, address: string): Promise<Holding> {
  const id = contactIdOf(desk, address);
  const [profile] = await profilesOf(desk, await desk.store.all(contacts, { where: eq(contacts.id, id) }));
  const colleagues = desk.store.exists(
    contacts,
    and(eq(contacts.organisationId, organisations.id), ne(contacts.id, id)),
  );
  return {
    records: { contact: profile ?? null },
    subjects: [id],
    files: [],
    erase: [
      // A firm of one is personal data too.
      profile && desk.store.delete(organisations, and(eq(organisations.id, profile.organisationId), not(colleagues))),
      desk.store.delete(contacts, eq(contacts.id, id)),
      desk.store.delete(trash, and(eq(trash.kind, "contact"), eq(trash.id, id))),
    ],
  };
}

async function holdingsOf(desk: Desk, address: string): Promise<Holding> {
  const all = await Promise.all(desk.parts("personalData").map((holding) => holding(desk, address)));
  return {
    records: Object.assign({}, ...all.map(({ records }) => records)),
    subjects: all.flatMap(({ subjects }) => subjects),
    files: all.flatMap(({ files }) => files),
    erase: all.map(({ erase }) => erase),
  };
}

export const exportContact = operation({
  name: "contact_export",
  summary: "Give all that is held about the person at an address: directory, mails, raw files and transcripts.",
  callers: ["operator"],
  input: z.object({ email: anAddress }),
  output: z.looseObject({ email: z.string(), suppressed: z.string().nullable(), transcripts: z.array(z.unknown()) }),
  async run(desk, { email }) {
    const { records, subjects } = await holdingsOf(desk, email);
    const told = await desk.store.all(steps, { where: stepsAbout(desk, subjects), orderBy: steps.seq });
    const transcripts = await Promise.all(
      told.map(async ({ runId, at, key }) => ({ runId, at, said: await desk.files.json(key) })),
    );
    return { email, suppressed: (await suppressionOf(desk, email)) ?? null, ...records, transcripts };
  },
});

export async function erasePerson(desk: Desk, email: string): Promise<Refusal | undefined> {
  const suppression = await suppress(desk, addressHash(desk, email), "erased");
  const { subjects, files, erase } = await holdingsOf(desk, email);
  const running = desk.store.exists(runs, and(among(runs.subject, subjects), eq(runs.state, "running")));
  return desk.commit(
    onlyIf(not(running), "BUSY", "A run is reading their data and would leave a transcript. Erase again in a minute."),
    suppression,
    await purge(desk, subjects, files),
    erase,
  );
}

export const eraseContact = operation({
  name: "contact_erase",
  summary:
    "Erase all that is held about the person at an address, for good. Only a hash stays, which suppresses the address.",
  callers: ["operator"],
  input: z.object({ email: anAddress }),
  output: said,
  async run(desk, { email }) {
    const no = await erasePerson(desk, email);
    return no ?? { message: "Erased. A hash of the address stays, so that it is never written to again." };
  },
});

/** Ends the retention of the transcripts in which outreach was written. */
export const contactRetention: Sweep = {
  due: contacts.purgeAt,
  async advance(desk) {
    const where = lte(contacts.purgeAt, desk.now());
    const ids = (await desk.store.all(contacts, { where, limit: PURGE_BATCH })).map(({ id }) => id);
    await desk.commit(await purge(desk, ids), desk.store.update(contacts, { purgeAt: null }, among(contacts.id, ids)));
  },
};
