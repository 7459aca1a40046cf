import { and, eq, isNull, not, type SQL } from "drizzle-orm";
import { z } from "zod";
import { type Contact, contacts, organisations } from "../../d1/schema/directory.ts";
import { interviews } from "../../d1/schema/interviews.ts";
import { threads } from "../../d1/schema/mail.ts";
import { among } from "../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../base/context.ts";
import { notFound, operation } from "../base/operation.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { anId, pageOf, paging, said } from "../base/shapes.ts";
import { today } from "../base/tallies.ts";
import { ON_HOLD, wakeWaiting } from "../base/waiting.ts";
import { enterTrash, leaveTrash, type Trashable, trashableRows } from "../governance/trash.ts";
import { profilePage } from "../publish/page-formats.ts";
import { normaliseAddress } from "./address.ts";
import { contactIdOf, type Profile, profilesOf } from "./contacts.ts";
import { EMPTY_RECORD } from "./files/contact-record.ts";
import { storeRows } from "./import/store.ts";
import { categoriesOf, editableDetails, findOrganisation, onlyIfUnchanged } from "./organisations/record.ts";
import { upgradeRefusal } from "./organisations/upgrade.ts";
import { hasWords } from "./search.ts";
import { addressHash, contactIsSuppressed, ERASURE_TOMBSTONE, FINAL_REASONS, suppressionOf } from "./suppression.ts";

export const ERASED = refusal(
  "ERASED",
  "This person's data was erased at their request, so the address cannot be added again.",
);

export const anAddress = z
  .string()
  .max(320)
  .meta({ format: "email" })
  .refine((text) => normaliseAddress(text) !== undefined, "use one address such as ada@example.org")
  .transform((text) => normaliseAddress(text) ?? text);

const textOrNone = z.string().nullable();
const someText = z.string().trim().min(1).max(2000);
const aBasis = z.enum(contacts.basis.enumValues).describe("Why you may write to them");
const aSource = z.string().trim().min(1).max(500).describe("Where you got the address");
const aForm = z.enum(contacts.form.enumValues);
const aCountry = z
  .string()
  .toUpperCase()
  .regex(/^[A-Z]{2}$/, "use a code such as CH");
const aLanguage = z.string().regex(/^[a-z]{2,3}(-[A-Z]{2})?$/, "use a tag such as en or de-CH");

const findContact = async (ctx: Context, id: string) =>
  (await ctx.store.one(contacts, and(eq(contacts.id, id), isNull(contacts.trashedAt)))) ?? notFound("contact", id);

export const wasErased = (ctx: Context, email: string): Promise<boolean> =>
  ctx.tombstones.has(ERASURE_TOMBSTONE, addressHash(ctx, email));

function bringBack(ctx: Context, id: string): Write {
  return [ctx.store.update(contacts, { trashedAt: null }, eq(contacts.id, id)), wakeWaiting(ctx, { codes: [ON_HOLD] })];
}

export const addContact = operation({
  name: "contact_add",
  summary: "Add a contact to the directory, or update the one with this address.",
  callers: ["operator"],
  role: "editor",
  async destroys(ctx, { email }) {
    const known = await findContact(ctx, contactIdOf(ctx, email));
    return refused(known) ? [] : [`${email} is a contact already. What you have typed replaces their details.`];
  },
  input: z.object({
    name: z.string().trim().min(1).max(200).describe("The organisation"),
    email: anAddress,
    basis: aBasis,
    obtainedFrom: aSource,
    obtainedAt: z.iso.date().optional().describe("When you got it. Default: today, if the contact or its basis is new"),
    person: someText.optional(),
    country: aCountry.optional(),
    language: aLanguage.optional(),
    form: aForm.optional(),
    website: editableDetails.shape.website.unwrap().unwrap().optional(),
    category: someText.optional(),
    city: someText.optional(),
    description: someText.optional(),
  }),
  output: said.extend({ id: z.string() }),
  async run(ctx, input) {
    const no = (await wasErased(ctx, input.email)) ? ERASED : await upgradeRefusal(ctx);
    if (no) return no;
    const id = contactIdOf(ctx, input.email);
    const known = await ctx.store.one(contacts, eq(contacts.id, id));
    const obtainedAt = input.obtainedAt ?? (known && (known.basis ?? "none") === input.basis ? null : today(ctx));
    const row = { ...EMPTY_RECORD, ...input, obtainedAt, fields: {}, row: 1 };
    const { notes, writes } = await storeRows(ctx, [row], {
      categories: input.category ? await categoriesOf(ctx) : new Map(),
    });
    const restore = Boolean(known?.trashedAt) && [bringBack(ctx, id), leaveTrash(ctx, "contact", id)];
    const message = [known ? "Updated." : "Added.", ...notes.map(({ note }) => note)].join(" ");
    return (await ctx.commit(writes, restore)) ?? { id, message };
  },
});

/** A contact is its address, so another address is another row. The old one stays in the trash if mail refers to it. */
async function readdress(ctx: Context, contact: Contact, email: string): Promise<Write | Refusal> {
  const { store } = ctx;
  const reason = await suppressionOf(ctx, contact.email);
  if (reason && FINAL_REASONS.includes(reason))
    return refusal("FINAL", "They asked for no more mail, and another address does not change that.");
  if (await wasErased(ctx, email)) return ERASED;
  const { seq: _seq, ownerId: _ownerId, ...details } = contact;
  const id = contactIdOf(ctx, email);
  const neverReached = reason === "bounce" && { attempts: 0, lastMailAt: null };
  const moved = {
    ...details,
    id,
    email,
    addressHash: addressHash(ctx, email),
    heldUntil: null,
    purgeAt: null,
    ...neverReached,
  };
  const underWay = and(eq(interviews.contactId, contact.id), not(among(interviews.stage, ["live", "withdrawn"])));
  const isOld = eq(contacts.id, contact.id);
  const hasHistory =
    (await store.count(threads, eq(threads.address, contact.email))) +
      (await store.count(interviews, eq(interviews.contactId, contact.id))) >
    0;
  return [
    onlyIf(
      not(store.exists(contacts, eq(contacts.id, id))),
      "EXISTS",
      `${email} is a contact already, perhaps in the trash.`,
    ),
    onlyIf(
      not(store.exists(interviews, underWay)),
      "BUSY",
      "An interview is under way at this address. Add the new one as a further contact.",
    ),
    store.insert(contacts, moved),
    hasHistory
      ? [store.update(contacts, { trashedAt: ctx.now() }, isOld), enterTrash(ctx, "contact", contact.id, contact.email)]
      : store.delete(contacts, isOld),
  ];
}

export const editContact = operation({
  name: "contact_edit",
  summary: "Change a contact. What is left out stays, and null empties it.",
  callers: ["operator"],
  role: "editor",
  overwrites: (ctx, { id }) => findContact(ctx, id),
  input: z.object({
    id: anId.describe("As contact_list gives it"),
    email: anAddress.optional(),
    person: someText.nullish(),
    basis: aBasis.nullish(),
    obtainedFrom: aSource.nullish(),
    obtainedAt: z.iso.date().nullish().describe("When you got it"),
    country: aCountry.nullish(),
    language: aLanguage.nullish(),
    form: aForm.nullish(),
    organisationId: anId.optional().describe("Moves them to the organisation with this id"),
  }),
  output: said.extend({ id: z.string() }),
  async run(ctx, { id, email, organisationId, ...details }) {
    const contact = await findContact(ctx, id);
    if (refused(contact)) return contact;
    if (!email && !organisationId && Object.keys(details).length === 0)
      return refusal("INVALID_INPUT", "Give a field to change, such as person.");
    const organisation = await findOrganisation(ctx, organisationId ?? contact.organisationId);
    if (refused(organisation)) return organisation;
    const set = { ...details, organisationId: organisation.id };
    const address = email ?? contact.email;
    const writes =
      address === contact.email
        ? ctx.store.update(contacts, set, eq(contacts.id, id))
        : await readdress(ctx, { ...contact, ...set }, address);
    if (refused(writes)) return writes;
    const stillThere = onlyIf(
      ctx.store.exists(contacts, eq(contacts.id, id)),
      "CHANGED",
      "The contact is no longer there.",
    );
    const no = await ctx.commit(stillThere, onlyIfUnchanged(ctx, [organisation]), writes);
    return no ?? { id: contactIdOf(ctx, address), message: "Saved." };
  },
});

const contactSummary = z.object({
  id: z.string(),
  organisationId: z.string(),
  name: z.string(),
  email: z.string(),
  person: textOrNone,
  country: textOrNone,
  language: textOrNone,
  form: textOrNone,
  basis: textOrNone,
  obtainedFrom: textOrNone,
  obtainedAt: textOrNone,
  attempts: z.int(),
  lastMailAt: z.date().nullable(),
  repliedAt: z.date().nullable(),
  suppressed: z.boolean(),
});

async function summariesOf(ctx: Context, some: Contact[]): Promise<(Profile & { suppressed: boolean })[]> {
  const ids = some.map(({ id }) => id);
  const where = and(among(contacts.id, ids), contactIsSuppressed(ctx));
  const suppressed = new Set((await ctx.store.pick(contacts, { id: contacts.id }, { where })).map(({ id }) => id));
  return (await profilesOf(ctx, some)).map((one) => ({ ...one, suppressed: suppressed.has(one.id) }));
}

function matching({ store }: Context, find: string): SQL | undefined {
  const ofTheirs = (column: typeof organisations.name | typeof organisations.formerNames) =>
    store.select(organisations, column, eq(organisations.id, contacts.organisationId));
  return hasWords(
    find,
    contacts.email,
    contacts.person,
    ofTheirs(organisations.name),
    ofTheirs(organisations.formerNames),
  );
}

export const listContacts = operation({
  name: "contact_list",
  summary: "List the contacts, each with its organisation and how far outreach has got.",
  callers: ["operator"],
  reads: true,
  input: z.object({
    find: z.string().max(200).optional().describe("Words of an address, or of the name of a person or an organisation"),
    ...paging,
  }),
  output: pageOf(contactSummary),
  async run(ctx, { find = "", ...page }) {
    const { items, next } = await ctx.store.page(contacts, page, and(isNull(contacts.trashedAt), matching(ctx, find)));
    return { next, items: await summariesOf(ctx, items) };
  },
});

export const showContact = operation({
  name: "contact_show",
  summary: "Show one contact, with the further columns that it was imported with.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anId }),
  output: contactSummary.extend({ extras: profilePage.shape.fields }),
  async run(ctx, { id }) {
    const contact = await findContact(ctx, id);
    return refused(contact) ? contact : ((await summariesOf(ctx, [contact]))[0] ?? notFound("contact", id));
  },
});

export const trashableContact: Trashable = {
  ...trashableRows(contacts, { kind: "contact", role: "editor", label: ({ email }) => email }),
  restore: async (ctx, id) => bringBack(ctx, id),
};
