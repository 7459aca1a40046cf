import { and, eq, isNotNull, not, notInArray } from "drizzle-orm";
import { contacts, erasures, organisationKeys, organisations, suppressions } from "../../d1/schema/directory.ts";
import { trash } from "../../d1/schema/governance.ts";
import type { Survivor } from "../../d1/swap.ts";
import type { Context, Write } from "../base/context.ts";

export const directorySurvivors = (): Survivor[] => [
  { table: suppressions, keeps: "rows" },
  { table: erasures, keeps: "rows" },
];

/** Another area may keep a contact or an organisation that the backup lacks. It is indexed again, and merged with a twin. */
export function adoptSurvivors(ctx: Context): Write {
  const { store } = ctx;
  const isUnindexed = notInArray(organisations.id, store.select(organisationKeys, organisationKeys.organisationId));
  const isTrashed = store.exists(contacts, and(eq(contacts.id, trash.id), isNotNull(contacts.trashedAt)));
  return [
    store.update(organisations, { version: 0, upgradeAt: ctx.now() }, isUnindexed),
    store.delete(trash, and(eq(trash.kind, "contact"), not(isTrashed))),
  ];
}
