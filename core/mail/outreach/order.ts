import { and, eq, type SQL, sql } from "drizzle-orm";
import { contacts, listings, organisations } from "../../../d1/schema/directory.ts";
import type { Context } from "../../base/context.ts";

/** For a query on contacts: what one entry of `outreach.order` sorts by, with the highest value first. */
function rankBy({ store }: Context, entry: string): SQL {
  const [kind, value = ""] = entry.split(/:(.*)/s);
  if (kind === "newest") return sql`${contacts.seq}`;
  if (kind === "country") return sql`${contacts.country} is ${value}`;
  if (kind === "basis") return sql`coalesce(${contacts.basis}, 'none') = ${value}`;
  if (kind === "listed")
    return store.exists(listings, and(eq(listings.id, contacts.organisationId), eq(listings.state, "listed")));
  const column = kind === "city" ? organisations.city : organisations.category;
  const isTheirs = eq(organisations.id, contacts.organisationId);
  return store.exists(organisations, and(isTheirs, sql`${column} = ${value.trim()} collate nocase`));
}

/** Those who have asked for a mail, then follow-ups, then the owner's order, then whoever has been a contact longest. */
export function outreachOrder(ctx: Context): SQL {
  const ranks = [
    sql`${contacts.repliedAt} is not null`,
    contacts.attempts,
    ...ctx.settings.outreach.order.map((entry) => rankBy(ctx, entry)),
  ];
  return sql.join([...ranks.map((rank) => sql`(${rank}) desc`), contacts.seq], sql`, `);
}
