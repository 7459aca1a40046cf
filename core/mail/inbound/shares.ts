// Anybody can write to us, so no sender may use up the day's reading or the day's replies for all the others.
import type { InboundMail, Thread } from "../../../d1/schema/mail.ts";
import type { Context, Write } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import type { Refusal } from "../../base/refusal.ts";
import { claimDaily } from "../../base/tallies.ts";
import { domainOf } from "../../directory/address.ts";

type Source = Pick<Thread, "id" | "origin" | "address" | "about"> & Pick<InboundMail, "proven">;

/** The daily caps that one mail counts against, by name. */
export function sharesOf(source: Source, each: number, allStrangers: number): [name: string, cap: number][] {
  const { id, origin, address, about, proven } = source;
  if (origin !== "stranger") return [[id, each]];
  // A responder may change its address with each mail. It then keeps its conversation, or at least its domain.
  const perDomain = Math.max(each, Math.ceil(allStrangers / 2));
  return [
    [about ?? id, each],
    [idOf("address", address), each],
    [idOf("domain", proven ? address : domainOf(address)), perDomain],
    ["strangers", allStrangers],
  ];
}

export function claimReading(ctx: Context, source: Source, otherwise: Refusal): Write {
  const { readsPerThread, strangers } = ctx.settings.mail;
  return sharesOf(source, readsPerThread, strangers.reads).map(([name, cap]) =>
    claimDaily(ctx, `mail:reads:${name}`, cap, otherwise),
  );
}

/** The gate would only put a reply off. Refusing to write it is what ends a loop. */
export function claimReply(ctx: Context, source: Source, otherwise: Refusal): Write {
  const { repliesPerThread, strangers } = ctx.settings.mail;
  return sharesOf(source, repliesPerThread, strangers.replies).map(([name, cap]) =>
    claimDaily(ctx, `mail:written:${name}`, cap, otherwise),
  );
}
