import { and, eq, type SQL } from "drizzle-orm";
import type { z } from "zod";
import { extensionRecords as records } from "../../d1/schema/extensions.ts";
import type { Context, Unconditional } from "../base/context.ts";
import { addressesMentioned } from "../base/mentions.ts";
import { anId } from "../base/shapes.ts";
import { normaliseAddress } from "../directory/address.ts";
import type { Person } from "../directory/erasure/person.ts";
import type { Holding } from "../directory/privacy.ts";

const MAX_CHARACTERS = 100_000;
const PAGE_SIZE = 50;

export interface Stored<Value> {
  id: string;
  value: Value;
  savedAt: Date;
}

/** An owner's records of one kind. `put` and `delete` give writes, which take effect when they are committed. */
export interface Collection<Value> {
  get(ctx: Context, id: string): Promise<Value | undefined>;
  /** Newest first. `cursor` is the `next` of the page before. */
  list(
    ctx: Context,
    paging?: { cursor?: number; limit?: number },
  ): Promise<{ items: Stored<Value>[]; next: number | null }>;
  /** Adds a record, or replaces the one with this id. */
  put(ctx: Context, id: string, value: Value): Unconditional;
  delete(ctx: Context, id: string): Unconditional;
}

type Json = string | number | boolean | null | undefined | Json[] | { [key: string]: Json };

/** `person` gives the mail address of the person whom a record is about. It is then exported and erased with all else of theirs. */
export function collection<Value extends Json>(
  name: string,
  schema: z.ZodType<Value>,
  { person }: { person?: (value: Value) => string | undefined } = {},
): Collection<Value> {
  const inIt = eq(records.collection, name);
  const withId = (id: string): SQL | undefined => and(inIt, eq(records.id, id));
  // A value is not checked again when it is read, since an erasure may have put a mark in place of an address.
  return {
    get: async (ctx, id) => (await ctx.store.one(records, withId(id)))?.value as Value | undefined,
    async list(ctx, { cursor, limit = PAGE_SIZE } = {}) {
      const { items, next } = await ctx.store.page(records, { cursor, limit }, inIt);
      return { items: items.map(({ id, value, savedAt }) => ({ id, value: value as Value, savedAt })), next };
    },
    put(ctx, id, given) {
      const value = schema.parse(given);
      if ((JSON.stringify(value) ?? "null") === "null") throw new Error(`A record of ${name} needs a value.`);
      if (JSON.stringify(value).length > MAX_CHARACTERS)
        throw new Error(`A record of ${name} may have ${MAX_CHARACTERS} characters. Keep more in ctx.files.`);
      // An erasure changes no id, so a record with an address in its id has to go whole.
      const address = person?.(value) ?? addressesMentioned(anId.parse(id))[0];
      const set = { value, person: (address && normaliseAddress(address)) ?? null, savedAt: ctx.now() };
      return ctx.store.insert(
        records,
        { collection: name, id, ...set },
        { key: [records.collection, records.id], set },
      );
    },
    delete: (ctx, id) => ctx.store.delete(records, withId(id)),
  };
}

/** It asks no extension, so it also finds what one has left that is gone or broken. */
export async function recordsHolding(ctx: Context, { address }: Person): Promise<Holding> {
  const theirs = eq(records.person, address);
  const found = await ctx.store.all(records, { where: theirs, orderBy: records.seq });
  return {
    records: {
      extensionRecords: found.map(({ collection, id, value, savedAt }) => ({ collection, id, value, savedAt })),
    },
    erase: ctx.store.delete(records, theirs),
    removed: { "records of extensions": found.length },
  };
}
