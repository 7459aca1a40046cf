import { and, desc, eq, gt, like, not } from "drizzle-orm";
import { z } from "zod";
import { documents, owners } from "../../../d1/schema/desk.ts";
import { actorName } from "../../desk/actor.ts";
import { type Desk, onlyIf, type Write } from "../../desk/desk.ts";
import type { Area } from "../../desk/parts.ts";
import type { Refusal } from "../../desk/refusal.ts";
import type { Settings } from "../../desk/settings/settings.ts";
import { documentRefusal, type Problem } from "../../desk/yaml-document.ts";

export type Document = typeof documents.$inferSelect;

/** All of an owner's documents, as they would be after a change. */
export interface DocumentSet {
  bodies: ReadonlyMap<string, string>;
  settings: Settings;
}

/** What an area demands of the documents that it reads. */
export interface DocumentKind {
  matches: RegExp;
  problems(body: string, set: DocumentSet, areas: Area[], path: string): Problem[];
  /** What a valid change loosens. `before` is undefined for a new document. */
  loosens?(before: string | undefined, after: string, settings: Settings): string[];
  /** What is allowed but probably not meant, in a valid set that this path was just saved to. */
  warnings?(path: string, set: DocumentSet, now: Date, areas: Area[]): string[];
  /** Problems that only the stored data can show. */
  conflicts?(desk: Desk, body: string): Promise<Problem[]>;
}

declare module "../../desk/parts.ts" {
  interface Parts {
    documentKinds: DocumentKind;
  }
}

export const aPath = z
  .string()
  .regex(
    /^(settings\.yaml|(playbooks|rules|templates)\/[a-z0-9][a-z0-9-]{0,39}\.md)$/,
    "use settings.yaml, or a lower-case name such as playbooks/my-task.md or rules/20-my-rule.md",
  );

/** Text is the same document however an editor ends its lines. */
export const aBody = z
  .string()
  .max(100_000)
  .transform((body) => body.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));

export function currentDocuments(desk: Desk, folder = ""): Promise<Document[]> {
  return desk.store.all(documents, {
    where: and(eq(documents.current, true), like(documents.path, `${folder}%`)),
    orderBy: documents.path,
  });
}

export function currentDocument(desk: Desk, path: string): Promise<Document | undefined> {
  return desk.store.one(documents, and(eq(documents.current, true), eq(documents.path, path)));
}

/** The newest version, even of a document in the trash. */
export function newestVersion(desk: Desk, path: string): Promise<Document | undefined> {
  return desk.store.one(documents, eq(documents.path, path), desc(documents.version));
}

export function problemsRefusal(path: string, problems: Problem[]): Refusal | undefined {
  return problems.length > 0 ? documentRefusal(path, problems) : undefined;
}

/** Has the next tick read the schedules again. They apply from now, unless a slot is still waiting for its run. */
export function reschedule(desk: Desk): Write {
  return desk.store.update(owners, { scheduledUntil: desk.now(), dueAt: desk.now() }, gt(owners.dueAt, desk.now()));
}

/** Stores the version after `base`, unless somebody else has. */
export function newVersion(desk: Desk, path: string, body: string, base: number, note: string): Write {
  const newer = desk.store.exists(documents, and(eq(documents.path, path), gt(documents.version, base)));
  const version = {
    path,
    body,
    note,
    version: base + 1,
    current: true,
    author: actorName(desk.actor),
    createdAt: desk.now(),
  };
  return [
    onlyIf(not(newer), "NEWER_VERSION", `${path} was changed meanwhile. Look at the newer version first.`),
    desk.store.update(documents, { current: false }, and(eq(documents.path, path), eq(documents.current, true))),
    desk.store.insert(documents, version),
    reschedule(desk),
  ];
}
