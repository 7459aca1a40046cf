import { and, eq, lt } from "drizzle-orm";
import { z } from "zod";
import { contacts, erasures } from "../../../d1/schema/directory.ts";
import { steps } from "../../../d1/schema/runs.ts";
import { backups } from "../../../d1/schema/transfer.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { cockpitUrl, notFound, operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anId, pageOf, paging, said } from "../../base/shapes.ts";
import { action } from "../../governance/approvals/view.ts";
import { endTrouble } from "../../governance/troubles/troubles.ts";
import { anAddress } from "../contact-operations.ts";
import { findOrganisation } from "../organisations/record.ts";
import { holdingsOf, isOwnAddress, runsNaming, stepsAbout } from "../privacy.ts";
import { anOrganisation } from "../profiles/operations.ts";
import { suppressionOf } from "../suppression.ts";
import { idsOfOrganisation } from "./directory.ts";
import { beginErasure, erasePerson, erasurePass, erasureTrouble, personAt, type Report } from "./erase.ts";
import { eraseRevived } from "./revived.ts";
import { placesNaming } from "./rows.ts";

const PLACES_NAMED = 5;

const NOTHING = "Nothing is held about this address.";

const ownId = z.object({ id: z.string() });

const counted = (counts: Record<string, number>) =>
  Object.entries(counts)
    .map(([what, count]) => `${what} (${count})`)
    .join(", ");

const aName = z
  .string()
  .trim()
  .max(100)
  .optional()
  .describe("Their full name, if the directory lacks it or spells it otherwise");

export const exportContact = operation({
  name: "contact_export",
  summary: "Give all that is held about the person at an address: directory, mails, raw files, chats and transcripts.",
  callers: ["operator"],
  loses: "nothing",
  input: z.object({ email: anAddress, name: aName }),
  output: z.looseObject({
    message: z.string(),
    email: z.string(),
    held: z.record(z.string(), z.int()).describe("What the export holds, counted. Empty if nothing is held"),
    suppressed: z.string().nullable(),
    transcripts: z.array(z.unknown()),
    namedIn: z
      .array(z.string())
      .describe("Runs, pages, documents and rows that name them among other people's matters"),
  }),
  async run(ctx, { email, name }) {
    const person = await personAt(ctx, email, name);
    const holdings = await holdingsOf(ctx, person);
    const subjects = holdings.flatMap((holding) => holding.subjects ?? []);
    const told = await ctx.store.all(steps, { where: stepsAbout(ctx, subjects), orderBy: steps.seq });
    const transcripts = await Promise.all(
      told.map(async ({ runId, at, key }) => ({ runId, at, said: await (await ctx.files.get(key))?.json() })),
    );
    const records: Record<string, unknown> = Object.assign({}, ...holdings.map((holding) => holding.records), {
      transcripts,
    });
    const counts = Object.entries(records).map(([what, value]) => [what, [value ?? []].flat().length] as const);
    const held = Object.fromEntries(counts.filter(([, count]) => count > 0));
    const own = Object.values(records)
      .flat()
      .flatMap((record) => ownId.safeParse(record).data?.id ?? []);
    const otherRuns = (await runsNaming(ctx, email, subjects)).filter((id) => !told.some(({ runId }) => runId === id));
    const namedIn = [...otherRuns, ...(await placesNaming(ctx, person, [...own, ...subjects]))];
    const suppressed = (await suppressionOf(ctx, email)) ?? null;
    const message = [
      Object.keys(held).length > 0
        ? `Held: ${counted(held)}.`
        : namedIn.length > 0
          ? "They have no record of their own."
          : NOTHING,
      namedIn.length > 0 && `Other matters that name them: ${namedIn.length}. Read namedIn before you pass this on.`,
      suppressed && "The suppression list stops mail to the address.",
    ];
    return { message: message.filter(Boolean).join(" "), email, held, suppressed, ...records, transcripts, namedIn };
  },
});

const remainder = z.object({
  what: z.string(),
  state: z.enum(["needs", "waits", "kept"]).describe("It needs a person, waits to go by itself, or is kept"),
  page: z.string().optional().describe("The cockpit's page for it"),
  action: action.optional(),
});

const erasureState = z.enum(["done", "under way", "needs you"]);

const erasureReport = said.extend({
  id: z.string(),
  state: erasureState,
  erasedAt: z.date(),
  removed: z.record(z.string(), z.int()),
  remains: z.array(remainder),
  open: z.boolean().describe("It still knows whom to look for, so it can be repeated"),
});

function stateOf({ remains, sealed }: Report): z.infer<typeof erasureState> {
  if (sealed && remains.some(({ state }) => state === "needs")) return "needs you";
  return remains.some(({ state }) => state === "waits") ? "under way" : "done";
}

function messageOf(ctx: Context, { id, removed, remains }: Report, older: number): string {
  const inState = (state: string) => remains.flatMap((one) => (one.state === state ? one.what : []));
  const some = (places: string[]) =>
    places.slice(0, PLACES_NAMED).join(", ") +
    (places.length > PLACES_NAMED ? ` and ${places.length - PLACES_NAMED} more` : "");
  const [needs, waits] = [inState("needs"), inState("waits")];
  const isEmpty = Object.keys(removed).length === 0;
  return [
    !isEmpty
      ? `Removed: ${counted(removed)}.`
      : needs.length + waits.length > 0
        ? "Nothing was removed so far."
        : NOTHING,
    needs.length > 0 &&
      `Their address or name still stands in ${some(needs)}. The report has a control for each: ${cockpitUrl(ctx, `contacts/erasures/${id}`)}`,
    waits.length > 0 && `Not gone yet: ${some(waits)}.`,
    older > 0 && `Earlier backups, which may hold them until they expire: ${older}.`,
    !id.startsWith("org_") && "A hash of the address stays, so that it is never written to.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** Backups come and go without a pass, so they are looked up when the report is shown. */
async function shown(ctx: Context, report: Report): Promise<z.input<typeof erasureReport>> {
  const older = await ctx.store.all(backups, {
    where: and(lt(backups.createdAt, report.removedAt), among(backups.state, ["ready", "receiving"])),
  });
  const inBackups = older.map(({ id, createdAt }) => ({
    what: `the backup of ${createdAt.toISOString().slice(0, 10)}, until it expires`,
    state: "waits" as const,
    action: { label: "Delete it now", operation: "backup_delete", input: { id } },
  }));
  const open = report.sealed !== null;
  return {
    ...report,
    open,
    state: stateOf(report),
    message: messageOf(ctx, report, older.length),
    remains: [...report.remains, ...inBackups],
  };
}

export const eraseContact = operation({
  name: "contact_erase",
  summary: "Erase all that is held about the person at an address, for good, and report what went and what remains.",
  callers: ["operator"],
  async destroys(ctx, { email, name }) {
    const found = await exportContact.run(ctx, { email, name });
    if (refused(found)) return found;
    return [
      `All that is held about ${email}. The address can never be added or written to again.`,
      ...Object.entries(found.held).map(([what, count]) => counted({ [what]: count })),
    ];
  },
  input: z.object({ email: anAddress, name: aName }),
  output: erasureReport,
  async run(ctx, { email, name }) {
    if (isOwnAddress(ctx, email))
      return refusal(
        "OWN_ADDRESS",
        "The desk works with this address, as mail.operator or in MAIL_ACCOUNTS. Replace it there first. " +
          "To remove only a contact that has it, put that in the trash.",
      );
    return shown(ctx, await erasePerson(ctx, email, name));
  },
});

export const eraseOrganisation = operation({
  name: "organisation_erase",
  summary: "Erase an organisation that has no contact, with every version of its profile, for good.",
  callers: ["operator"],
  async destroys(ctx, { id }) {
    const record = await findOrganisation(ctx, id);
    return refused(record) ? record : [`The record of ${record.name}, and every version of its profile.`];
  },
  input: z.object({ id: anOrganisation }),
  output: erasureReport,
  async run(ctx, { id }) {
    const record = await findOrganisation(ctx, id);
    if (refused(record)) return record;
    if ((await ctx.store.count(contacts, eq(contacts.organisationId, record.id))) > 0)
      return refusal(
        "IN_USE",
        "It has contacts, perhaps in the trash. Move them, or erase them: it goes with the last.",
      );
    return shown(ctx, await beginErasure(ctx, record.id, await idsOfOrganisation(ctx, record.id)));
  },
});

async function findReport(ctx: Context, id: string): Promise<Report | Refusal> {
  const row = await ctx.store.one(erasures, eq(erasures.id, id));
  if (!row) return notFound("erasure", id);
  const { seq: _seq, ownerId: _ownerId, ...report } = row;
  return report;
}

export const listErasures = operation({
  name: "erasure_list",
  summary: "List the erasures, and whether each is done.",
  callers: ["operator"],
  role: "admin",
  reads: true,
  input: z.object(paging),
  output: pageOf(erasureReport.pick({ id: true, state: true, erasedAt: true })),
  async run(ctx, input) {
    const { items, next } = await ctx.store.page(erasures, input);
    return { items: items.map((report) => ({ ...report, state: stateOf(report) })), next };
  },
});

export const showErasure = operation({
  name: "erasure_show",
  summary: "Show what an erasure has removed and what remains, each with its control.",
  callers: ["operator"],
  role: "admin",
  reads: true,
  input: z.object({ id: anId }),
  output: erasureReport,
  async run(ctx, { id }) {
    const report = await findReport(ctx, id);
    return refused(report) ? report : shown(ctx, report);
  },
});

export const repeatErasure = operation({
  name: "erasure_repeat",
  summary: "Look again at what an erasure has left, and remove what can go by now.",
  callers: ["operator"],
  destroys: async (_ctx, { replaceName }) =>
    replaceName
      ? [`Their name becomes "[erased]" in other people's mails, records and sources, even where it means a namesake.`]
      : [],
  input: z.object({
    id: anId,
    replaceName: z
      .boolean()
      .default(false)
      .describe("Also replace their name in other people's mails, records and sources"),
  }),
  output: erasureReport,
  async run(ctx, { id, replaceName }) {
    const report = await findReport(ctx, id);
    if (refused(report)) return report;
    if (!report.sealed)
      return refusal("CLOSED", "It no longer knows whom to look for. Erase the address again, with the name.");
    return shown(ctx, await erasurePass(ctx, { ...report, replacesName: report.replacesName || replaceName }));
  },
});

export const closeErasure = operation({
  name: "erasure_close",
  summary: "Keep what an erasure has left, and have it forget the address and the name that it looks for.",
  callers: ["operator"],
  personAt: ({ id }) => `contacts/erasures/${encodeURIComponent(id)}`,
  destroys: async () => ["The address and the name that this erasure looks for. It cannot look again."],
  input: z.object({ id: anId }),
  output: said,
  async run(ctx, { id }) {
    const report = await findReport(ctx, id);
    if (refused(report)) return report;
    if (report.remains.some(({ state }) => state === "waits"))
      return refusal("BUSY", "It is still under way. Close it when nothing waits to go any more.");
    const remains = report.remains.map((one) => ({ ...one, state: "kept" as const, action: one.covers && one.action }));
    const close = ctx.store.update(erasures, { sealed: null, dueAt: null, remains }, eq(erasures.id, id));
    return (await ctx.commit(close, endTrouble(ctx, erasureTrouble(id), "obsolete"))) ?? { message: "The rest stays." };
  },
});

export const reapplyErasures = operation({
  name: "erasure_reapply",
  summary:
    "After D1 was set back by other means than a restore: erase again all that is held about people who were erased.",
  callers: ["operator"],
  noForm: true,
  input: z.object({}),
  output: z.object({ erased: z.int(), left: z.int() }),
  run: eraseRevived,
});
