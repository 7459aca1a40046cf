import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { documents } from "../../../d1/schema/desk.ts";
import { notFound, operation } from "../../base/operation.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { SETTINGS_PATH } from "../../base/settings/settings.ts";
import { aVersion, pageOf, paging, said, sliceOf, slicing } from "../../base/shapes.ts";
import { wakeWaiting } from "../../base/waiting.ts";
import { voidApproval } from "../approvals/approval.ts";
import type { Trashable } from "../trash.ts";
import { binaryPaths } from "./binaries.ts";
import { changeRefusal } from "./check.ts";
import {
  aBody,
  afterChange,
  aPath,
  currentDocument,
  currentDocuments,
  newestVersion,
  newVersion,
  reliefBy,
  reschedule,
} from "./documents.ts";
import { readableBody } from "./hidden.ts";
import { diffOf, documentChange, documentVersion, saveDocuments, saved, savedInWords } from "./save.ts";

const version = z.object({
  path: z.string(),
  version: z.int(),
  author: z.string(),
  note: z.string(),
  createdAt: z.date(),
});
const aNote = z.string().max(200).default("");

export const someChanges = z
  .array(z.object({ path: aPath, body: aBody, base: aVersion.default(0) }))
  .max(200)
  .refine((changes) => new Set(changes.map(({ path }) => path)).size === changes.length, "a path is given twice");

export const listDocuments = operation({
  name: "document_list",
  summary: "List the settings, playbooks, rules, own pages and theme files in force.",
  callers: ["operator"],
  reads: true,
  input: z.object({ bodies: z.boolean().default(false).describe("Include each document's text"), ...slicing }),
  output: pageOf(version.extend({ body: z.string().optional() })),
  async run(ctx, { bodies, ...slice }) {
    const all = await currentDocuments(ctx);
    const shown = all.map((one) => ({ ...one, body: bodies ? readableBody(ctx, one.path, one.body) : undefined }));
    return sliceOf(shown, slice);
  },
});

export const showDocument = operation({
  name: "document_show",
  summary: "Show a document, or an earlier version of it, and what that version changed.",
  callers: ["operator"],
  reads: true,
  input: z.object({ path: aPath, version: z.int().optional() }),
  output: version.extend({
    current: z.boolean(),
    body: z.string(),
    diff: z.string(),
    download: z.string().optional().describe("Of an image or a font: a path that serves its bytes for five minutes"),
    image: z.string().optional(),
  }),
  async run(ctx, { path, version }) {
    const document = await (version === undefined ? currentDocument(ctx, path) : documentVersion(ctx, path, version));
    if (!document) return notFound("document", path);
    const before = await documentVersion(ctx, path, document.version - 1);
    const [earlier, body] = [readableBody(ctx, path, before?.body ?? ""), readableBody(ctx, path, document.body)];
    return { ...document, body, diff: diffOf(earlier, body), ...(await binaryPaths(ctx, document)) };
  },
});

export const documentHistory = operation({
  name: "document_history",
  summary: "List the versions of a document.",
  callers: ["operator"],
  reads: true,
  input: z.object({ path: aPath, ...paging }),
  output: pageOf(version),
  run: (ctx, input) => ctx.store.page(documents, input, eq(documents.path, input.path)),
});

export const saveDocument = operation({
  name: "document_save",
  summary:
    "Save new versions of documents, all or none. From a token, new wording or a looser gate or cap waits for approval.",
  callers: ["operator"],
  subject: ({ changes }) => (changes.length === 1 ? changes[0]?.path : undefined),
  overwrites: async (ctx, { changes }) => ({
    changes: await Promise.all(
      changes.map(async ({ path }) => {
        const document = await currentDocument(ctx, path);
        return { body: document?.body, base: document?.version };
      }),
    ),
  }),
  input: z.object({
    changes: someChanges.describe("Each with the version that it was made from as `base`"),
    note: aNote,
  }),
  output: said.extend({ items: z.array(saved) }),
  async run(ctx, { changes, note }) {
    const items = await saveDocuments(ctx, changes, note);
    return refused(items) ? items : { items, message: savedInWords(items, "Saved") };
  },
});

export const rollBackDocument = operation({
  name: "document_rollback",
  summary: "Save an earlier version of a document as its newest.",
  callers: ["operator"],
  subject: ({ path }) => path,
  async overwrites(ctx, { path }) {
    const newest = await currentDocument(ctx, path);
    return { inWords: newest && `Version ${newest.version} is in force. ${newest.note}` };
  },
  input: z.object({ path: aPath, version: z.int() }),
  output: said.extend({ items: z.array(saved) }),
  async run(ctx, { path, version }) {
    const [earlier, newest] = await Promise.all([documentVersion(ctx, path, version), currentDocument(ctx, path)]);
    if (!earlier || !newest) return notFound("document", `${path} with a version ${version}`);
    const items = await saveDocuments(
      ctx,
      [{ path, body: earlier.body, base: newest.version }],
      `Back to version ${version}`,
    );
    return refused(items)
      ? items
      : { items, message: savedInWords(items, `The text of version ${version} is in force again`) };
  },
});

export const trashableDocument: Trashable = {
  kind: "document",
  role: "admin",
  restoreLoosens: true,
  async trash(ctx, path) {
    if (path === SETTINGS_PATH) return refusal("IN_USE", "The settings cannot be deleted. Roll them back instead.");
    const document = await currentDocument(ctx, path);
    if (!document) return notFound("document", path);
    const retire = ctx.store.update(
      documents,
      { current: false },
      and(eq(documents.path, path), eq(documents.current, true)),
    );
    const writes = [
      retire,
      afterChange(ctx, { path, version: document.version }),
      voidApproval(ctx, documentChange, path),
      reschedule(ctx),
      wakeWaiting(ctx, reliefBy(ctx, path)),
    ];
    return (await changeRefusal(ctx, [{ path, body: undefined }])) ?? { label: path, writes };
  },
  async restore(ctx, path) {
    const last = await newestVersion(ctx, path);
    if (!last || last.current) return [];
    return (
      (await changeRefusal(ctx, [last])) ?? newVersion(ctx, path, last.body, last.version, "Restored from the trash")
    );
  },
};
