import { and, eq, type SQL } from "drizzle-orm";
import { documents } from "../../d1/schema/desk.ts";
import { type Statement, Store } from "../../d1/store.ts";
import { Files } from "../../r2-assets/files.ts";
import { Tombstones } from "../../r2-assets/tombstones.ts";
import { type Actor, SYSTEM } from "./actor.ts";
import { logError } from "./log.ts";
import { type Parts, partsOf } from "./parts.ts";
import type { Ports, Wake } from "./ports.ts";
import { type Refusal, refusal } from "./refusal.ts";
import { SETTINGS_PATH, type Settings, salvagedSettings } from "./settings/settings.ts";

/** Refuses the whole change unless it holds when the change is written. */
export interface Precondition {
  holds: SQL;
  otherwise: Refusal;
}

/** A piece of a change. Areas return these, and whoever has them all commits them as one. A function is called at that moment. */
export type Write = Statement | Precondition | Wake | Write[] | (() => Write) | undefined | false;

/** A write that cannot refuse its change, for a batch that has to go through. */
export type Unconditional = Statement | Wake | Unconditional[] | (() => Unconditional) | undefined | false;

export function onlyIf(holds: SQL, code: string, message: string): Precondition {
  return { holds, otherwise: refusal(code, message) };
}

/** What `with`, `withOnce` and `holding` have added to a context. */
interface Additions {
  always?: Write;
  once?: Write[];
  held?: Write[];
}

/** One owner's publication, as one actor works on it. */
export class Context {
  readonly ports: Ports;
  readonly owner: string;
  readonly settings: Settings;
  readonly actor: Actor;
  readonly store: Store;
  readonly files: Files;
  readonly tombstones: Tombstones;
  readonly #always: Write;
  readonly #once: Write[];
  readonly #held: Write[] | undefined;

  constructor(
    ports: Ports,
    owner: string,
    settings: Settings,
    actor: Actor,
    { always, once = [], held }: Additions = {},
  ) {
    this.ports = ports;
    this.owner = owner;
    this.settings = settings;
    this.actor = actor;
    this.store = new Store(ports.db, owner);
    this.files = new Files(ports.bucket, owner);
    this.tombstones = new Tombstones(ports.bucket, owner);
    this.#always = always;
    this.#once = once;
    this.#held = held;
  }

  now(): Date {
    return this.ports.now();
  }

  parts<K extends keyof Parts>(kind: K): Parts[K][] {
    return partsOf(this.ports.areas, kind);
  }

  /** The same publication for another actor, free of what `with` added. */
  as(actor: Actor): Context {
    return new Context(this.ports, this.owner, this.settings, actor);
  }

  /** A context whose every change also carries these writes, such as the condition of a run's lease. */
  with(...writes: Write[]): Context {
    return this.#carrying({ always: [this.#always, writes] });
  }

  /** A context whose first change carries these writes, and empties the list to show that it did. */
  withOnce(writes: Write[]): Context {
    return this.#carrying({ once: writes });
  }

  /** A context that writes nothing. It adds each change to the list, to be committed on this context with others. */
  holding(held: Write[]): Context {
    return this.#carrying({ always: undefined, held });
  }

  #carrying(change: Additions): Context {
    const additions = { always: this.#always, once: this.#once, held: this.#held, ...change };
    return new Context(this.ports, this.owner, this.settings, this.actor, additions);
  }

  /** Checks every precondition, writes every statement in one transaction, then wakes. */
  async commit(...writes: Write[]): Promise<Refusal | undefined> {
    const pieces = flatten([this.#always, writes, this.#once]);
    if (this.#held) {
      this.#held.push(pieces);
      this.#once.length = 0;
      return undefined;
    }
    const preconditions = pieces.filter((piece) => "holds" in piece);
    const broken = await this.store.batch(
      preconditions.map((precondition) => precondition.holds),
      pieces.filter((piece) => "sql" in piece),
    );
    if (broken !== undefined) return preconditions[broken]?.otherwise;
    this.#once.length = 0;
    const wakes = new Map(pieces.filter((piece) => "to" in piece).map((wake) => [JSON.stringify(wake), wake]));
    // The rows are written, and the tick finds them if the queue is down.
    await this.ports
      .wake(this.owner, [...wakes.values()])
      .catch((error: unknown) => logError("wake", error, { owner: this.owner }));
  }
}

export function flatten(write: Write): (Statement | Precondition | Wake)[] {
  if (typeof write === "function") return flatten(write());
  return Array.isArray(write) ? write.flatMap(flatten) : write ? [write] : [];
}

/** Matches the document that a context's settings are read from. */
export const CURRENT_SETTINGS = and(eq(documents.current, true), eq(documents.path, SETTINGS_PATH));

async function settingsTextOf(ports: Ports, owner: string): Promise<string> {
  return (await new Store(ports.db, owner).one(documents, CURRENT_SETTINGS))?.body ?? "";
}

/** While the stored settings cannot be read, no work is done on them. Only a person gets in, to mend them. */
export async function openContext(ports: Ports, owner: string, actor: Actor = SYSTEM): Promise<Context> {
  const { settings, unreadable } = salvagedSettings(owner, await settingsTextOf(ports, owner));
  if (unreadable && actor.kind !== "person") throw new Error(unreadable);
  return new Context(ports, owner, settings, actor);
}

/** For telling the operator that something is broken, which may be the settings. */
export async function openSalvagedContext(ports: Ports, owner: string): Promise<{ ctx: Context; unreadable?: string }> {
  const { settings, unreadable } = salvagedSettings(owner, await settingsTextOf(ports, owner));
  return { ctx: new Context(ports, owner, settings, SYSTEM), unreadable };
}
