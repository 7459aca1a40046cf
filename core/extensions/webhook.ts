import type { Context } from "../base/context.ts";
import { refused } from "../base/refusal.ts";
import { publicUrl } from "../corpus/web/public-address.ts";
import type { Attempt } from "../outbox/effect.ts";
import { receiverSecret, sendSigned, setbackOf } from "../publish/targets/http/client.ts";

/** An effect's attempt that posts signed JSON. A 429 is tried again. A lost answer or a 5xx is not, since it may have arrived. */
export async function postSigned(ctx: Context, endpoint: string | undefined, message: object): Promise<Attempt> {
  if (!endpoint) return { state: "failed", reason: "No webhook is set. Set it in the settings." };
  const address = publicUrl(endpoint);
  if (refused(address)) return { state: "failed", reason: `The webhook: ${address.message}` };
  const answer = await sendSigned(ctx, { endpoint }, message);
  if (answer.status >= 200 && answer.status < 300) return { state: "done" };
  const reason = `The webhook at ${address.host} answered ${answer.status}. Check its address and its secret.`;
  return Object.assign(setbackOf(answer), { reason });
}

/** The secret with which this endpoint checks the signatures. */
export function webhookSecret(ctx: Context, endpoint: string): string {
  return receiverSecret(ctx, { endpoint });
}
