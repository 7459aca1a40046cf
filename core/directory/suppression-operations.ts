import { and, eq, not } from "drizzle-orm";
import { z } from "zod";
import { SUPPRESSION_REASONS, suppressions } from "../../d1/schema/directory.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { notFound, operation } from "../base/operation.ts";
import { refusal } from "../base/refusal.ts";
import { pageOf, paging, said } from "../base/shapes.ts";
import { ON_HOLD, wakeWaiting } from "../base/waiting.ts";
import { domainOf, normaliseAddress } from "./address.ts";
import { addressHash, FINAL_REASONS, suppress } from "./suppression.ts";

const asAddress = (target: string) =>
  normaliseAddress(target.includes("@") ? target.replace(/^@/, "any@") : `any@${target}`);

const aTarget = z
  .string()
  .trim()
  .max(320)
  .refine((target) => asAddress(target) !== undefined, "use an address, or a domain such as example.org")
  .describe("An address, or a domain with all below it");

function entryOf(ctx: Context, target: string): { kind: "address" | "domain"; key: string } {
  const address = asAddress(target) ?? target;
  return target.indexOf("@") > 0
    ? { kind: "address", key: addressHash(ctx, address) }
    : { kind: "domain", key: domainOf(address) };
}

export const addSuppression = operation({
  name: "suppression_add",
  summary: "Stop all mail to an address or a domain, including what waits to be sent.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ target: aTarget }),
  output: said,
  async run(ctx, { target }) {
    const { kind, key } = entryOf(ctx, target);
    return (await ctx.commit(await suppress(ctx, key, "operator", kind))) ?? { message: `No mail goes to ${target}.` };
  },
});

export const liftSuppression = operation({
  name: "suppression_lift",
  summary:
    "Allow mail again where you, a bounce or a hold had stopped it. An opt-out, complaint or erasure cannot be lifted.",
  callers: ["operator"],
  personAt: () => "contacts",
  loses: "nothing",
  input: z.object({ target: aTarget }),
  output: said,
  async run(ctx, { target }) {
    const isTarget = eq(suppressions.key, entryOf(ctx, target).key);
    const row = await ctx.store.one(suppressions, isTarget);
    if (!row) return notFound("suppression of", target);
    if (FINAL_REASONS.includes(row.reason))
      return refusal("FINAL", "They asked for no more mail. That cannot be lifted.");
    const lift = ctx.store.delete(suppressions, and(isTarget, not(among(suppressions.reason, FINAL_REASONS))));
    return (
      (await ctx.commit(lift, wakeWaiting(ctx, { codes: [ON_HOLD] }))) ?? { message: `Mail may go to ${target} again.` }
    );
  },
});

export const listSuppressions = operation({
  name: "suppression_list",
  summary: "List the suppressed domains, and the hashes of suppressed addresses.",
  callers: ["operator"],
  reads: true,
  input: z.object(paging),
  output: pageOf(
    z.object({ kind: z.string(), key: z.string(), reason: z.enum(SUPPRESSION_REASONS), createdAt: z.date() }),
  ),
  run: (ctx, input) => ctx.store.page(suppressions, input),
});
