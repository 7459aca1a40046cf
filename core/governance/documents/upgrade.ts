import { and, eq, or, sql } from "drizzle-orm";
import { z } from "zod";
import { approvals } from "../../../d1/schema/governance.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { cockpitUrl, operation } from "../../base/operation.ts";
import { refusal } from "../../base/refusal.ts";
import { SETTINGS_PATH } from "../../base/settings/settings.ts";
import { type ApprovalKind, requestApproval, voidApproval } from "../approvals/approval.ts";
import type { Block } from "../approvals/view.ts";
import { changeRefusal, whatLoosens } from "./check.ts";
import { aBody, aPath, newestVersion, newVersion } from "./documents.ts";
import { diffOf, documentChange, documentVersion, UPGRADE } from "./save.ts";

const NOTE = "From an upgrade";
const aFile = z.object({
  path: aPath.refine((path) => path !== SETTINGS_PATH, "settings are not offered"),
  body: aBody,
});

const anOffer = aFile.extend({
  base: z.int().min(0),
  shipped: z.string().max(64).describe("The hash of the shipped text. What a person has decided is not offered again"),
  leftOut: aBody.describe("The shipped changes to lines that the owner has changed too"),
  needs: z.array(aFile).max(20).describe("The rules that it names and the site lacks"),
});
type Offer = z.output<typeof anOffer>;

async function stillLacking(ctx: Context, { needs }: Offer): Promise<Offer["needs"]> {
  const stored = await Promise.all(needs.map(({ path }) => newestVersion(ctx, path)));
  return needs.filter((_, n) => !stored[n]);
}

export const documentUpgrade: ApprovalKind<Offer> = {
  ...UPGRADE,
  label: "Playbooks and rules from an upgrade",
  role: "admin",
  payload: anOffer,
  async show(ctx, { path, body, base, leftOut, needs }) {
    const before = (await documentVersion(ctx, path, base))?.body;
    const diff = (label: string, text: string): Block[] => (text ? [{ type: "diff", label, diff: text }] : []);
    const loosens = whatLoosens(ctx, path, before, body).map((text) => ({ text }));
    const meaning = "The diff is against your own version. If you reject it, that stays as it is.";
    return {
      blocks: [
        { type: "text", label: "What you decide", text: `The command line offers this after an upgrade. ${meaning}` },
        ...(loosens.length > 0 ? [{ type: "list" as const, label: "It changes", items: loosens }] : []),
        ...diff(path, before === body ? "" : diffOf(before ?? "", body)),
        ...diff("Left out, since you changed these lines too. Edit to take any of it", leftOut),
        ...needs.flatMap((rule) => diff(`It brings ${rule.path}, unless you have that by now`, diffOf("", rule.body))),
      ],
      editable: body,
    };
  },
  async approve(ctx, offer, edit) {
    const body = aBody.safeParse(edit ?? offer.body).data;
    if (body === undefined) return refusal("TOO_LARGE", "A document holds at most 100,000 characters.");
    if ((await newestVersion(ctx, offer.path))?.body === body) return [];
    const rules = await stillLacking(ctx, offer);
    return (
      (await changeRefusal(ctx, [...rules, { path: offer.path, body }])) ?? [
        rules.map((rule) => newVersion(ctx, rule.path, rule.body, 0, NOTE)),
        newVersion(ctx, offer.path, body, offer.base, NOTE),
      ]
    );
  },
  reject: async () => [],
};

/** The offers that need no asking: a person has decided this very one, or a pushed change to the document waits. */
async function settled(ctx: Context, offers: Offer[]): Promise<(offer: Offer) => boolean> {
  const { kind, subject, state, payload } = approvals;
  const where = and(
    among(
      subject,
      offers.map(({ path }) => path),
    ),
    or(
      and(eq(kind, UPGRADE.kind), among(state, ["approved", "rejected"])),
      and(eq(kind, documentChange.kind), among(state, ["open", "parked"])),
    ),
  );
  const shipped = sql<string | null>`${payload} ->> 'shipped'`;
  const found = await ctx.store.pick(approvals, { subject, shipped }, { where });
  return (offer) => found.some((one) => one.subject === offer.path && (one.shipped ?? offer.shipped) === offer.shipped);
}

export const offerDocuments = operation({
  name: "document_offer",
  summary:
    "Put newer shipped playbooks and rules into the inbox, each as a diff. nightdesk upgrade --stored works them out.",
  callers: ["operator"],
  noForm: true,
  input: z.object({ offers: z.array(anOffer).max(200) }),
  output: z.object({ items: z.array(z.object({ path: z.string(), link: z.string() })) }),
  async run(ctx, { offers }) {
    const [isSettled, stored] = await Promise.all([
      settled(ctx, offers),
      Promise.all(offers.map(({ path }) => newestVersion(ctx, path))),
    ]);
    // A document in the trash has a version that its offer does not know of, and stays there.
    const open = offers.filter((offer, n) => !isSettled(offer) && offer.base === (stored[n]?.version ?? 0));
    const no = await ctx.commit(
      offers.map((offer) =>
        open.includes(offer)
          ? requestApproval(ctx, documentUpgrade, {
              subject: offer.path,
              title: `Upgrade ${offer.path}`,
              payload: offer,
            })
          : voidApproval(ctx, UPGRADE, offer.path),
      ),
    );
    return no ?? { items: open.map(({ path }) => ({ path, link: cockpitUrl(ctx, `approvals/kind/${UPGRADE.kind}`) })) };
  },
});
