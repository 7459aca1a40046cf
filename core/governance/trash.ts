import { and, eq, isNull } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { z } from "zod";
import { type Role, trash } from "../../d1/schema/governance.ts";
import type { OwnedTable } from "../../d1/store.ts";
import { actorName, roleRefusal } from "../base/actor.ts";
import type { Context, Write } from "../base/context.ts";
import { needsPerson, notFound, operation } from "../base/operation.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { anId, pageOf, paging, said } from "../base/shapes.ts";

/** A kind of thing that can be deleted and brought back. */
export interface Trashable {
  kind: string;
  role: Role;
  /** Bringing one back grants something, so it takes a person. */
  restoreLoosens?: true;
  trash(ctx: Context, id: string): Promise<{ label: string; writes: Write } | Refusal>;
  restore(ctx: Context, id: string): Promise<Write | Refusal>;
  /** What whoever deletes this one cannot bring back themselves. */
  destroys?(ctx: Context, id: string): string[];
  /** What whoever deletes one should know. */
  warning?(ctx: Context, id: string): Promise<string | undefined>;
}

declare module "../base/parts.ts" {
  interface Parts {
    trashables: Trashable;
  }
}

type TrashableTable = OwnedTable & { id: SQLiteColumn; trashedAt: SQLiteColumn };

/** For a table whose rows are in the trash while their `trashedAt` is set. */
export function trashableRows<T extends TrashableTable>(
  table: T,
  options: Omit<Trashable, "trash" | "restore"> & {
    label(row: T["$inferSelect"]): string;
    /** Further writes, or why this row must stay. */
    also?(ctx: Context, row: T["$inferSelect"]): Promise<Write | Refusal>;
  },
): Trashable {
  const mark = (ctx: Context, id: string, trashedAt: Date | null) =>
    ctx.store.update<TrashableTable>(table, { trashedAt }, eq(table.id, id));
  return {
    ...options,
    async trash(ctx, id) {
      const row = await ctx.store.one(table, and(eq(table.id, id), isNull(table.trashedAt)));
      if (!row) return notFound(options.kind, id);
      const more = await options.also?.(ctx, row);
      return refused(more) ? more : { label: options.label(row), writes: [mark(ctx, id, ctx.now()), more] };
    },
    restore: async (ctx, id) => mark(ctx, id, null),
  };
}

const isThing = (kind: string, id: string) => and(eq(trash.kind, kind), eq(trash.id, id));

export function enterTrash(ctx: Context, kind: string, id: string, label: string): Write {
  return ctx.store.insert(trash, { kind, id, label, trashedBy: actorName(ctx.actor), trashedAt: ctx.now() });
}

/** For a thing that comes back by being added again. */
export function leaveTrash(ctx: Context, kind: string, id: string): Write {
  return ctx.store.delete(trash, isThing(kind, id));
}

function trashableOf(ctx: Context, kind: string): Trashable | Refusal {
  const all = ctx.parts("trashables");
  const found = all.find((one) => one.kind === kind);
  if (!found) return refusal("INVALID_INPUT", `The kind must be one of: ${all.map((one) => one.kind).join(", ")}.`);
  return roleRefusal(ctx.actor, found.role) ?? found;
}

const aThing = z.object({
  kind: z.string().describe("Such as article, document, feed, lesson, person or source"),
  id: anId,
});

export const putInTrash = operation({
  name: "trash_put",
  summary: "Delete something. It stays in the trash and can be restored.",
  callers: ["operator"],
  role: "editor",
  async destroys(ctx, { kind, id }) {
    const trashable = trashableOf(ctx, kind);
    return refused(trashable) ? trashable : (trashable.destroys?.(ctx, id) ?? []);
  },
  input: aThing,
  output: said,
  async run(ctx, { kind, id }) {
    const trashable = trashableOf(ctx, kind);
    if (refused(trashable)) return trashable;
    const thing = await trashable.trash(ctx, id);
    if (refused(thing)) return thing;
    const warning = await trashable.warning?.(ctx, id);
    const message = `Moved to the trash: ${thing.label}${warning ? `\n${warning}` : ""}`;
    return (await ctx.commit(thing.writes, enterTrash(ctx, kind, id, thing.label))) ?? { message };
  },
});

export const restoreFromTrash = operation({
  name: "trash_restore",
  summary: "Bring something back from the trash.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: aThing,
  output: said,
  async run(ctx, { kind, id }) {
    const trashable = trashableOf(ctx, kind);
    if (refused(trashable)) return trashable;
    const row = await ctx.store.one(trash, isThing(kind, id));
    if (!row) return notFound(`${kind} in the trash called`, id);
    if (trashable.restoreLoosens && ctx.actor.kind !== "person") return needsPerson(ctx, "trash");
    const writes = await trashable.restore(ctx, id);
    return refused(writes)
      ? writes
      : ((await ctx.commit(writes, leaveTrash(ctx, kind, id))) ?? { message: `Restored: ${row.label}` });
  },
});

export const listTrash = operation({
  name: "trash_list",
  summary: "List what is in the trash.",
  callers: ["operator"],
  reads: true,
  input: z.object(paging),
  output: pageOf(
    z.object({ kind: z.string(), id: z.string(), label: z.string(), trashedBy: z.string(), trashedAt: z.date() }),
  ),
  run: (ctx, input) => ctx.store.page(trash, input),
});
