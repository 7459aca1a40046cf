import { eq, not } from "drizzle-orm";
import { z } from "zod";
import { proposals } from "../../d1/schema/proposals.ts";
import { type Desk, type Write } from "../desk/desk.ts";
import { idOf } from "../desk/ids.ts";
import { type Refusal, refusal } from "../desk/refusal.ts";
import { signatureOf } from "../desk/signatures.ts";
import { claimDaily, today } from "../desk/tallies.ts";
import { withoutPersonalUrls } from "../mail/signing.ts";
import { queueRun } from "../runs/queue-run.ts";
import { PROPOSAL_FORM } from "./form.ts";
import { PROPOSALS_PROCESSOR } from "./proposals.ts";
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
export function storeProposal(desk: Desk, { text, url }: z.infer<typeof aProposal>): { id: string; writes: Write } {
  const id = idOf("pr", desk.owner, today(desk), text, url ?? "");
  const now = desk.now();
  const writes = [
    { holds: not(desk.store.exists(proposals, eq(proposals.id, id))), otherwise: REPEATED },
    desk.store.insert(proposals, { id, text, url: url || null, state: "new", receivedAt: now, movedAt: now }),
    queueRun(desk, PROPOSALS_PROCESSOR, id, { subject: id }),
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

function senderOf(desk: Desk, address: string): string {
  return signatureOf(desk.ports.config, `proposal ${desk.owner} ${today(desk)} ${networkOf(address)}`).slice(0, 16);
}

/** Takes the public form. A filled trap and a repeat look like success to the sender, and store nothing. */
export async function takeProposal(desk: Desk, form: URLSearchParams, address?: string): Promise<Refusal | undefined> {
  if (form.get(trap)) return undefined;
  const { data, error } = aProposal.safeParse({ text: form.get("text") ?? "", url: form.get("url") ?? "" });
  if (!data) return refusal("INVALID_INPUT", z.prettifyError(error));

  const { perDay, perSender, turnstileSiteKey } = desk.settings.proposals;
  const check = turnstileSiteKey && (await checkTurnstile(desk, form.get("cf-turnstile-response") ?? "", address));
  if (check === "failed") return refusal("NOT_VERIFIED", "Turnstile did not confirm the sender.");
  if (check === "unavailable") return refusal("UNAVAILABLE", "Turnstile could not be asked.");

  const enough = refusal("TOO_MANY", "Today's proposals are used up.");
  const no = await desk.commit(
    storeProposal(desk, data).writes,
    claimDaily(desk, `proposals:${senderOf(desk, address ?? "")}`, perSender, enough),
    claimDaily(desk, "proposals", perDay, enough),
  );
  return no === REPEATED ? undefined : no;
}
