import { eq, not } from "drizzle-orm";
import { z } from "zod";
import { proposals } from "../../d1/schema/proposals.ts";
import { type Context, type Write } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import { checked } from "../base/input-faults.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { signatureOf } from "../base/signatures.ts";
import { claimDaily, today } from "../base/tallies.ts";
import { withoutPersonalUrls } from "../mail/signing.ts";
import { begin } from "../work/flow.ts";
import { PROPOSAL_FORM } from "./form.ts";
import { proposalFlow } from "./proposals.ts";
import { checkTurnstile } from "./turnstile.ts";

const { minText, maxText, maxUrl, trap } = PROPOSAL_FORM;

// A browser counts a line end as one character and sends two.
const typed = z.string().overwrite((text) => withoutPersonalUrls(text).replace(/\r\n?/g, "\n").trim().toWellFormed());

export const aProposal = z.object({
  text: typed.min(minText).max(maxText),
  url: typed.max(maxUrl).optional().describe("The page or website that it is about"),
});

const REPEATED = refusal("EXISTS", "The same proposal has come in today.");

/** Stores a proposal and has it read. */
export function storeProposal(ctx: Context, { text, url }: z.infer<typeof aProposal>): { id: string; writes: Write } {
  const id = idOf("pr", ctx.owner, today(ctx), text, url ?? "");
  const now = ctx.now();
  const writes = [
    { holds: not(ctx.store.exists(proposals, eq(proposals.id, id))), otherwise: REPEATED },
    begin(ctx, proposalFlow, { id, state: "new", text, url: url || null, receivedAt: now, movedAt: now }),
  ];
  return { id, writes };
}

/** An IPv4 address, or the /64 of an IPv6 one, since a single connection has all of that to choose from. */
function networkOf(address: string): string {
  const host = URL.parse(`http://[${address}]`)?.hostname.slice(1, -1);
  if (!host || address.includes(".")) return address;
  const [left = [], right = []] = host.split("::").map((half) => half.split(":").filter(Boolean));
  return [...left, ...Array<string>(8 - left.length - right.length).fill("0"), ...right].slice(0, 4).join(":");
}

function senderOf(ctx: Context, address: string): string {
  return signatureOf(ctx.ports.config, `proposal ${ctx.owner} ${today(ctx)} ${networkOf(address)}`).slice(0, 16);
}

/** Takes the public form. A filled trap and a repeat look like success to the sender, and store nothing. */
export async function takeProposal(
  ctx: Context,
  form: URLSearchParams,
  address?: string,
): Promise<Refusal | undefined> {
  if (form.get(trap)) return undefined;
  const data = checked(aProposal, { text: form.get("text") ?? "", url: form.get("url") ?? "" });
  if (refused(data)) return data;

  const { perDay, perSender, turnstileSiteKey } = ctx.settings.proposals;
  const check = turnstileSiteKey && (await checkTurnstile(ctx, form.get("cf-turnstile-response") ?? "", address));
  if (check === "failed") return refusal("NOT_VERIFIED", "Turnstile did not confirm the sender.");
  if (check === "unavailable") return refusal("UNAVAILABLE", "Turnstile could not be asked.");

  const enough = refusal("TOO_MANY", "Today's proposals are used up.");
  const no = await ctx.commit(
    storeProposal(ctx, data).writes,
    claimDaily(ctx, `proposals:${senderOf(ctx, address ?? "")}`, perSender, enough),
    claimDaily(ctx, "proposals", perDay, enough),
  );
  return no === REPEATED ? undefined : no;
}
