import { inArray, type SQL, sql } from "drizzle-orm";
import type { Remainder } from "../../d1/schema/directory.ts";
import { runs, steps } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import type { Context, Write } from "../base/context.ts";
import { mentionOf } from "../base/mentions.ts";
import type { Person } from "./erasure/person.ts";

/** What one area holds about a person, and how it goes. */
export interface Holding {
  /** For the person to read. */
  records?: Record<string, unknown>;
  /** The ids of what is theirs. The transcripts of the runs about these, or that show one, go. */
  subjects?: string[];
  /** The subjects of further runs that may be reading about them, and have to stop. */
  readers?: string[];
  /** Their files in the bucket. */
  files?: string[];
  erase?: Write;
  /** What `erase` and `files` take, for the report: counts by the name of what is counted. */
  removed?: Record<string, number>;
  /** Takes them out of what is shared with other matters and stays. `runIds` are all runs that saw their data. Safe to repeat. */
  scrub?(runIds: string[]): Promise<Write>;
  /** What stays and might not be found by its text, or has a control of its own. */
  remains?: Remainder[];
}

declare module "../base/parts.ts" {
  interface Parts {
    personalData: (ctx: Context, person: Person) => Promise<Holding>;
    /**
     * What is left under the ids that `personalData` has ever given for one erasure. It is asked again after a takedown or a
     * restore, when no row leads from the address to these any more. `contactId` is the contact that goes at the same time.
     */
    erasedSubjects: (ctx: Context, ids: string[], contactId?: string) => Promise<Holding | Holding[]>;
    /** The addresses by which the desk itself works. They stand in everybody's mail, so they are never erased. */
    ownAddresses: (ctx: Context) => (string | undefined)[];
  }
}

export function isOwnAddress(ctx: Context, address: string): boolean {
  return ctx.parts("ownAddresses").some((addresses) => addresses(ctx).includes(address));
}

export function holdingsOf(ctx: Context, person: Person): Promise<Holding[]> {
  return Promise.all(ctx.parts("personalData").map((holding) => holding(ctx, person)));
}

export const stepsAbout = (ctx: Context, subjects: string[]): SQL =>
  inArray(steps.runId, ctx.store.select(runs, runs.id, among(runs.subject, subjects)));

/** Rows go last, so a crash can be made good by a repeat. */
export async function purgeSteps(ctx: Context, where: SQL, files: string[]): Promise<{ count: number; writes: Write }> {
  const told = await ctx.store.pick(steps, { key: steps.key }, { where });
  await ctx.files.delete([...files, ...told.map(({ key }) => key)]);
  return { count: told.length, writes: ctx.store.delete(steps, where) };
}

/** Deletes files and the transcripts of the runs about these subjects. */
export async function purge(ctx: Context, subjects: string[], files: string[] = []): Promise<Write> {
  return (await purgeSteps(ctx, stepsAbout(ctx, subjects), files)).writes;
}

/** The runs in whose transcripts the address or one of these subjects comes up, whatever the run was about. */
export async function runsNaming(ctx: Context, address: string | undefined, subjects: string[]): Promise<string[]> {
  const named = among(sql`mention.value`, [...(address ? [mentionOf(address)] : []), ...subjects]);
  const where = sql`exists (select 1 from json_each(${steps.mentions}) as mention where ${named})`;
  return (await ctx.store.pick(steps, { id: steps.runId }, { where, groupBy: [steps.runId] })).map(({ id }) => id);
}
