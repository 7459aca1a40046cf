import { and, desc, eq, gt, like, not } from "drizzle-orm";
import { z } from "zod";
import { documents, owners } from "../../../d1/schema/desk.ts";
import { actorName } from "../../base/actor.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import type { Area } from "../../base/parts.ts";
import type { Refusal } from "../../base/refusal.ts";
import { SETTINGS_PATH, type Settings, salvagedSettings } from "../../base/settings/settings.ts";
import { NO_MODEL, type Relief, wakeWaiting } from "../../base/waiting.ts";
import { documentRefusal, type Problem } from "../../base/yaml-document.ts";
import { type Trouble } from "../troubles/troubles.ts";
import { isSiteFile } from "./site-files.ts";

export type Document = typeof documents.$inferSelect;

/** All of an owner's documents, as they would be after a change. */
export interface DocumentSet {
  bodies: ReadonlyMap<string, string>;
  settings: Settings;
}

/** What an area demands of the documents that it reads. */
export interface DocumentKind {
  matches: Pick<RegExp, "test">;
  problems(body: string, set: DocumentSet, areas: Area[], path: string): Problem[];
  /** What a valid change loosens. `before` is undefined for a new document. */
  loosens?(before: string | undefined, after: string, settings: Settings, areas?: Area[]): string[];
  /** What is allowed but probably not meant, in a valid set that this path was just saved to. */
  warnings?(ctx: Context, path: string, set: DocumentSet): string[] | Promise<string[]>;
  /** Problems that only the stored data can show. */
  conflicts?(ctx: Context, body: string, path: string): Promise<Problem[]>;
  /** What is written with a new version, or without a `body`, as the document goes to the trash. */
  changed?(ctx: Context, document: { path: string; version: number; body?: string }): Write;
}

declare module "../../base/parts.ts" {
  interface Parts {
    documentKinds: DocumentKind;
  }
}

export const aPath = z
  .string()
  .refine(
    (path) =>
      /^(settings\.yaml|(playbooks|rules|templates)\/[a-z0-9][a-z0-9-]{0,39}\.md)$/.test(path) || isSiteFile(path),
    "use settings.yaml, or a lower-case name without spaces, such as playbooks/my-task.md, rules/20-my-rule.md or pages/about.md",
  );

/** Text is the same document however an editor ends its lines. */
export const aBody = z
  .string()
  .max(100_000)
  .transform((body) => body.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));

export function currentDocuments(ctx: Context, folder = ""): Promise<Document[]> {
  return ctx.store.all(documents, {
    where: and(eq(documents.current, true), like(documents.path, `${folder}%`)),
    orderBy: documents.path,
  });
}

export function currentDocument(ctx: Context, path: string): Promise<Document | undefined> {
  return ctx.store.one(documents, and(eq(documents.current, true), eq(documents.path, path)));
}

/** The newest version, even of a document in the trash. */
export function newestVersion(ctx: Context, path: string): Promise<Document | undefined> {
  return ctx.store.one(documents, eq(documents.path, path), desc(documents.version));
}

export function problemsRefusal(path: string, problems: Problem[]): Refusal | undefined {
  return problems.length > 0 ? documentRefusal(path, problems) : undefined;
}

/** Has the next tick read the schedules again. They apply from now, unless a slot is still waiting for its run. */
export function reschedule(ctx: Context): Write {
  return ctx.store.update(owners, { scheduledUntil: ctx.now(), dueAt: ctx.now() }, gt(owners.dueAt, ctx.now()));
}

/** The kind of trouble of a stored document that this version of the product cannot read. */
export const UNREADABLE = "unreadable";

export function unreadableDocument(path: string, problems: string): Trouble {
  const heldUp = path === SETTINGS_PATH ? "no work is done" : "its task does not run";
  return {
    kind: UNREADABLE,
    subject: path,
    title: `${path} cannot be read, so ${heldUp}`,
    detail: problems,
    cure: "Edit it in the cockpit, under Settings › Documents. What waits for it then goes on at once.",
    lasting: true,
    weight: 8,
  };
}

/** The refusals that come of a limit in the settings. */
const LIMIT_CODES = ["TASK_CAP", "DAY_CAP", "MONTH_CAP", "DAILY_LIMIT", "UNKNOWN_MODEL"];

/** What a change of this document may set free. */
export function reliefBy(ctx: Context, path: string, body = ""): Relief {
  const task = /^playbooks\/(.*)\.md$/.exec(path)?.[1];
  if (task) return { task, codes: [NO_MODEL], catchUpSince: new Date(0) };
  if (path !== SETTINGS_PATH) return {};
  // A run that has reached its cap would spend all of it again, so that takes a higher cap.
  const higher = salvagedSettings(ctx.owner, body).settings.money.run > ctx.settings.money.run;
  return { codes: higher ? [...LIMIT_CODES, "RUN_CAP"] : LIMIT_CODES, catchUpSince: new Date(0) };
}

export function afterChange(ctx: Context, document: { path: string; version: number; body?: string }): Write {
  return ctx.parts("documentKinds").map((kind) => kind.matches.test(document.path) && kind.changed?.(ctx, document));
}

/** Stores the version after `base`, unless somebody else has. */
export function newVersion(ctx: Context, path: string, body: string, base: number, note: string): Write {
  const newer = ctx.store.exists(documents, and(eq(documents.path, path), gt(documents.version, base)));
  const version = {
    path,
    body,
    note,
    version: base + 1,
    current: true,
    author: actorName(ctx.actor),
    createdAt: ctx.now(),
  };
  return [
    onlyIf(not(newer), "NEWER_VERSION", `${path} was changed meanwhile. Look at the newer version first.`),
    ctx.store.update(documents, { current: false }, and(eq(documents.path, path), eq(documents.current, true))),
    ctx.store.insert(documents, version),
    afterChange(ctx, version),
    reschedule(ctx),
    base > 0 && wakeWaiting(ctx, reliefBy(ctx, path, body)),
  ];
}
