import type { Settings } from "../../../core/base/settings/settings.ts";
import { HOUR } from "../../../core/base/time.ts";
import type { Upload } from "../../../core/base/uploads.ts";
import type { Stack } from "../../stack.ts";
import type { Chance } from "../chance.ts";
import type { Ledger } from "../ledger.ts";
import type { Owner } from "../owners.ts";

const ATTEMPTS = 8;
const SUBMITTED_TWICE = 0.25;

/** The cockpit, as the operator reaches it. A refusal rejects with an error that has its `code`. */
export interface Cockpit {
  call<Result>(name: string, input?: object): Promise<Result>;
  upload(file: string): Promise<Upload>;
}

/** What everybody who deals with one owner acts on. */
export interface World {
  owner: Owner;
  stack: Stack;
  dir: string;
  cockpit: Cockpit;
  settings: Settings;
  ledger: Ledger;
  chance: Chance;
  /** There is work enough to reach the day's caps on articles, finds, profiles and outreach. */
  full: boolean;
  now(): number;
  /** Puts a deed on the agenda. No two happen at the same time. */
  plan(at: number, deed: () => unknown): void;
}

/** One local day: its number from 0, and when it starts. */
export interface Day {
  number: number;
  start: number;
  chance: Chance;
}

/** Tries again after a failure, as a person or a mail server would. */
export async function persisting<T>(act: () => Promise<T>, isFinal = (_error: unknown) => false): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await act();
    } catch (error) {
      if (attempt === ATTEMPTS || isFinal(error)) throw error;
    }
  }
}

/** Whether the desk said no, as opposed to breaking down. */
function isRefusal(error: unknown): boolean {
  const code = error instanceof Error && "code" in error ? String(error.code) : "INTERNAL";
  return !["INTERNAL", "UNREACHABLE", "UNAUTHENTICATED"].includes(code);
}

/** Calls an operation as the operator until it gets through. Undefined if it is refused. */
export function operate<Result>({ cockpit }: World, name: string, input?: object): Promise<Result | undefined> {
  return persisting(() => cockpit.call<Result>(name, input), isRefusal).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    return undefined;
  });
}

/** Whether somebody does this twice, by a double click or a repeated delivery. */
export function doesTwice({ chance, now }: World, what: string): boolean {
  return chance.of("twice", what, now()).hits(SUBMITTED_TWICE);
}

/** Sends a form, now and then twice at once. Undefined if it is refused each time. */
export async function submit<Result>(world: World, name: string, input?: object): Promise<Result | undefined> {
  const clicks = Array.from({ length: doesTwice(world, name) ? 2 : 1 }, () => operate<Result>(world, name, input));
  return (await Promise.all(clicks)).find(Boolean);
}

/** All pages of one of the cockpit's lists. */
export async function allOf<Item>(world: World, list: string, input: object = {}, cursor?: number): Promise<Item[]> {
  type Page = { items: Item[]; next: number | null };
  const { items, next } = await persisting(() => world.cockpit.call<Page>(list, { ...input, cursor, limit: 200 }));
  return next ? [...items, ...(await allOf<Item>(world, list, input, next))] : items;
}

/** Some time between two hours of a day. */
export function sometime({ start, chance }: Day, name: string, from: number, to: number): number {
  return start + chance.of("time", name).between(from * HOUR, to * HOUR);
}
