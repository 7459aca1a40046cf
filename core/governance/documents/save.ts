import { createPatch } from "diff";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { documents } from "../../../d1/schema/desk.ts";
import type { Context, Write } from "../../base/context.ts";
import { cockpitUrl } from "../../base/operation.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { type ApprovalKind, requestApproval, voidApproval } from "../approvals/approval.ts";
import { leaveTrash } from "../trash.ts";
import { binaryPaths } from "./binaries.ts";
import { changeRefusal, warningsAbout, whatLoosens } from "./check.ts";
import { aBody, type Document, newestVersion, newVersion } from "./documents.ts";
import { isBinary, isSiteFile } from "./site-files.ts";

interface Change {
  path: string;
  body: string;
  /** The version that it was made from; 0 for a new document. */
  base: number;
}

export const saved = z.object({
  path: z.string(),
  result: z.enum(["saved", "unchanged", "waiting"]),
  version: z.int(),
  /** Where a person can approve a change that is waiting. */
  link: z.string().optional(),
  warning: z.string().optional(),
});
type Saved = z.infer<typeof saved>;

/** What came of saving. `done` opens the sentence if something was saved. */
export function savedInWords(items: Saved[], done: string): string {
  const [stored, waiting] = ["saved", "waiting"].map((result) => items.filter((item) => item.result === result));
  const warning = stored?.find((item) => item.warning)?.warning;
  const sentences = [
    stored?.length && (warning ? `${done}, but ${warning}` : `${done}.`),
    waiting?.length && `Waiting for an admin: ${waiting.map(({ path }) => path).join(", ")}.`,
  ];
  return sentences.filter(Boolean).join(" ") || "Nothing was changed.";
}

export function documentVersion(ctx: Context, path: string, version: number): Promise<Document | undefined> {
  return ctx.store.one(documents, and(eq(documents.path, path), eq(documents.version, version)));
}

/** A unified diff without its file header. The search for it grows with its square, so a longer one shows both texts whole. */
export function diffOf(before: string, after: string): string {
  const patch = createPatch("", before, after, undefined, undefined, { maxEditLength: 2000 });
  return patch?.split("\n").slice(4).join("\n") ?? `${before.replace(/^/gm, "-")}\n${after.replace(/^/gm, "+")}`;
}

/** The kind of approval in which an upgrade offers a document. */
export const UPGRADE = { kind: "upgrade" };

const proposedChange = z.object({
  path: z.string(),
  body: z.string(),
  base: z.int(),
  note: z.string(),
  loosens: z.array(z.string()),
});

export const documentChange: ApprovalKind<z.infer<typeof proposedChange>> = {
  kind: "document",
  label: "Changes to settings, playbooks, rules, pages and the theme",
  role: "admin",
  payload: proposedChange,
  async show(ctx, { path, body, base, loosens }) {
    const { image } = await binaryPaths(ctx, { path, body });
    return {
      blocks: [
        { type: "list", label: "Why it needs you", items: loosens.map((text) => ({ text })) },
        image
          ? { type: "image", label: path, url: (ctx.ports.config.PUBLIC_URL ?? "") + image, alt: path }
          : { type: "diff", label: path, diff: diffOf((await documentVersion(ctx, path, base))?.body ?? "", body) },
      ],
      editable: isBinary(path) ? undefined : body,
    };
  },
  async approve(ctx, { path, base, note, ...proposed }, edit) {
    const body = edit === undefined ? proposed.body : aBody.safeParse(edit).data;
    if (body === undefined) return refusal("TOO_LARGE", "A document holds at most 100,000 characters.");
    return (
      (await changeRefusal(ctx, [{ path, body }])) ?? [
        newVersion(ctx, path, body, base, note),
        leaveTrash(ctx, "document", path),
      ]
    );
  },
  reject: async () => [],
};

function plan(
  ctx: Context,
  { path, body, base }: Change,
  stored: Document | undefined,
  note: string,
): { saved: Saved; write?: Write } {
  const before = stored?.current ? stored.body : undefined;
  if (stored && before === body) return { saved: { path, result: "unchanged", version: stored.version } };
  const loosens = ctx.actor.kind === "person" ? [] : whatLoosens(ctx, path, before, body);
  if (loosens.length === 0) {
    const write = [
      newVersion(ctx, path, body, base, note),
      stored && !stored.current && leaveTrash(ctx, "document", path),
      [documentChange, UPGRADE].map((kind) => voidApproval(ctx, kind, path)),
    ];
    return { saved: { path, result: "saved", version: base + 1 }, write };
  }
  return {
    saved: { path, result: "waiting", version: base, link: cockpitUrl(ctx, "approvals") },
    write: requestApproval(ctx, documentChange, {
      subject: path,
      title: `Change to ${path}`,
      payload: { path, body, base, note, loosens },
    }),
  };
}

function staleRefusal({ path, body, base }: Change, stored: Document | undefined, n: number): Refusal | undefined {
  if (stored && !stored.current && !isSiteFile(path))
    return refusal(
      "NEWER_VERSION",
      `${path} is in the trash. Restore it there first, use another name, or remove its file.`,
    ).at(`changes.${n}.path`);
  const version = stored?.version ?? 0;
  if (base === version || stored?.body === body) return undefined;
  if (base === 0)
    return refusal("NEWER_VERSION", `The name ${path} is in use. Choose another, or change the one that is there.`).at(
      `changes.${n}.path`,
    );
  return refusal(
    "NEWER_VERSION",
    `${path} is at version ${version}, but this change was made from ${base}. Pull or reload it first.`,
  );
}

/** Saves all of the changes or none. One that loosens a gate or cap waits for approval, unless a person makes it. */
export async function saveDocuments(ctx: Context, given: Change[], note: string): Promise<Saved[] | Refusal> {
  const stored = await Promise.all(given.map(({ path }) => newestVersion(ctx, path)));
  // A page or a theme's file that is in the trash comes back by being added again.
  const changes = given.map((change, n) =>
    stored[n]?.current === false && change.base === 0 ? { ...change, base: stored[n].version } : change,
  );
  const no =
    changes.map((change, n) => staleRefusal(change, stored[n], n)).find(Boolean) ?? (await changeRefusal(ctx, changes));
  if (no) return no;
  const plans = changes.map((change, n) => plan(ctx, change, stored[n], note));
  // What goes through now must also hold without what waits.
  const immediate = changes.filter((_, n) => plans[n]?.saved.result !== "waiting");
  const incomplete = immediate.length < changes.length ? await changeRefusal(ctx, immediate) : undefined;
  const warnings = await warningsAbout(ctx, changes);
  const results = plans.map(({ saved }, n) => ({ ...saved, warning: warnings[n]?.join(" ") || undefined }));
  return incomplete ?? (await ctx.commit(plans.map(({ write }) => write))) ?? results;
}
