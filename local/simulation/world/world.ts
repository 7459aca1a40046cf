import type { Settings } from "../../../core/base/settings/settings.ts";
import { HOUR } from "../../../core/base/time.ts";
import type { Upload } from "../../../core/base/uploads.ts";
import type { Stack } from "../../stack.ts";
import type { Chance } from "../chance.ts";
import type { Ledger } from "../ledger.ts";

const ATTEMPTS = 8;

/** The cockpit, as the operator reaches it. A refusal rejects with an error that has its `code`. */
export interface Cockpit {
  call<Result>(name: string, input?: object): Promise<Result>;
  upload(file: string): Promise<Upload>;
}

/** What everybody in the world acts on. */
export interface World {
  stack: Stack;
  dir: string;
  cockpit: Cockpit;
  settings: Settings;
  ledger: Ledger;
  chance: Chance;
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

/** Some time between two hours of a day. */
export function sometime({ start, chance }: Day, name: string, from: number, to: number): number {
  return start + chance.of("time", name).between(from * HOUR, to * HOUR);
}
