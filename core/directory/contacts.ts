import { and, eq, isNull } from "drizzle-orm";
import { type Contact, contacts, type Organisation, organisations } from "../../d1/schema/directory.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import type { Detail } from "./organisations/record.ts";

/** A contact with the details of its organisation's record. */
export type Profile = Contact & Pick<Organisation, Detail | "fields" | "formerNames">;

export function contactIdOf(ctx: Context, address: string): string {
  return idOf("ct", ctx.owner, address);
}

export async function profilesOf(ctx: Context, some: Contact[]): Promise<Profile[]> {
  const where = among(
    organisations.id,
    some.map((contact) => contact.organisationId),
  );
  const byId = new Map((await ctx.store.all(organisations, { where })).map((row) => [row.id, row]));
  return some.flatMap((contact) => {
    const organisation = byId.get(contact.organisationId);
    if (!organisation) return [];
    const { name, website, category, city, description, text, fields, formerNames } = organisation;
    return { name, website, category, city, description, text, fields, formerNames, ...contact };
  });
}

/** Undefined for a contact that is unknown or in the trash. */
export async function findProfile(ctx: Context, id: string): Promise<Profile | undefined> {
  const found = await ctx.store.all(contacts, { where: and(eq(contacts.id, id), isNull(contacts.trashedAt)) });
  return (await profilesOf(ctx, found))[0];
}
