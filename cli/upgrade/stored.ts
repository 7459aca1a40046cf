import type { listDocuments } from "../../core/governance/documents/operations.ts";
import type { offerDocuments } from "../../core/governance/documents/upgrade.ts";
import type { Client, ResultOf } from "../client.ts";
import type { Synced } from "../sync.ts";
import { shippedOffers } from "./offers.ts";

/** Puts what has changed in the shipped documents into a site's inbox, and gives those that wait there. */
export async function offerToSite(client: Client): Promise<Synced[]> {
  const { items } = await client.call<ResultOf<typeof listDocuments>>("document_list", { bodies: true });
  const found = await shippedOffers(items.map(({ path, body = "" }) => ({ path, body })));
  if (found.length === 0) return [];
  const offers = found.map((offer) => ({
    ...offer,
    base: items.find(({ path }) => path === offer.path)?.version ?? 0,
  }));
  const waiting = await client.call<ResultOf<typeof offerDocuments>>("document_offer", { offers });
  return waiting.items.map(({ path, link }) => ({ path, result: "a newer shipped version waits for you", link }));
}
