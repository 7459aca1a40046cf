import { and, eq, isNull } from "drizzle-orm";
import { type Contact, contacts, type Organisation, organisations } from "../../d1/schema/directory.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { idOf } from "../base/ids.ts";

/** A contact with its organisation's profile. */
export type Profile = Contact & Omit<Organisation, "id" | "seq" | "addedAt" | "listAt">;

export function contactIdOf(ctx: Context, address: string): string {
  return idOf("ct", ctx.owner, address);
}

export function organisationIdOf(ctx: Context, { name, city }: Pick<Organisation, "name" | "city">): string {
  return idOf("org", ctx.owner, `${name}\n${city ?? ""}`.toLowerCase());
}

export async function profilesOf(ctx: Context, some: Contact[]): Promise<Profile[]> {
  const where = among(
    organisations.id,
    some.map((contact) => contact.organisationId),
  );
  const byId = new Map((await ctx.store.all(organisations, { where })).map((row) => [row.id, row]));
  return some.flatMap((contact) => {
    const organisation = byId.get(contact.organisationId);
    return organisation ? [{ ...organisation, ...contact }] : [];
  });
}

/** Undefined for a contact that is unknown or in the trash. */
export async function findProfile(ctx: Context, id: string): Promise<Profile | undefined> {
  const found = await ctx.store.all(contacts, { where: and(eq(contacts.id, id), isNull(contacts.trashedAt)) });
  return (await profilesOf(ctx, found))[0];
}
