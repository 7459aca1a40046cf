import { and, eq, gt, like, not, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { tallies } from "../../../d1/schema/desk.ts";
import { batches, charges } from "../../../d1/schema/model.ts";
import { runs, steps } from "../../../d1/schema/runs.ts";
import { onlyIf } from "../../base/context.ts";
import { salvagedSettings } from "../../base/settings/settings.ts";
import type { DocumentKind } from "./documents.ts";

const SPENDING = "A run is spending in the present currency. Change the currency when it has ended.";

/** Amounts are stored in the owner's currency, so another currency converts them all, at the two rates for a dollar. */
export const currencyChange: DocumentKind = {
  matches: /^settings\.yaml$/,
  problems: () => [],
  changed({ store, owner, settings: { money: before } }, { body = "" }) {
    const { money } = salvagedSettings(owner, body).settings;
    if (money.currency === before.currency) return undefined;
    const converted = (column: SQLiteColumn): SQL =>
      sql`cast(round(${column} * ${money.perDollar / before.perDollar}) as integer)`;
    return [
      onlyIf(not(store.exists(runs, and(eq(runs.state, "running"), gt(runs.maxCost, 0)))), "BUSY", SPENDING),
      onlyIf(not(store.exists(batches, eq(batches.state, "open"))), "BUSY", SPENDING),
      store.update(
        tallies,
        { used: converted(tallies.used) },
        or(eq(tallies.name, "cost"), like(tallies.name, "cost:%")),
      ),
      store.update(runs, { cost: converted(runs.cost), maxCost: converted(runs.maxCost) }, gt(runs.cost, 0)),
      store.update(steps, { cost: converted(steps.cost) }, gt(steps.cost, 0)),
      store.update(charges, { reserved: converted(charges.reserved), settled: converted(charges.settled) }, undefined),
    ];
  },
};
