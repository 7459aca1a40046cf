import { createContext, useContext } from "hono/jsx";
import type { z } from "zod";
import { hasRole } from "../../core/base/actor.ts";
import type { Context } from "../../core/base/context.ts";
import { invoke, type Operation, roleFor } from "../../core/base/operation.ts";
import { type Refusal, refused } from "../../core/base/refusal.ts";
import type { Visit } from "./section.ts";

export const CurrentVisit = createContext<Visit | null>(null);

/** The request that a component is being drawn for. */
export function useVisit(): Visit {
  const visit = useContext(CurrentVisit);
  if (!visit) throw new Error("a cockpit component was drawn outside page()");
  return visit;
}

/** Ends a route whose page cannot be drawn. The cockpit shows the refusal instead. */
export class PageRefused extends Error {
  readonly refusal: Refusal;

  constructor(refusal: Refusal) {
    super(refusal.message);
    this.refusal = refusal;
  }
}

/** What an operation answers. If it refuses, the refusal becomes the page. */
export async function read<Input extends z.ZodObject, Output extends z.ZodType>(
  c: Visit,
  operation: Operation<Input, Output>,
  input: Partial<Record<keyof z.input<Input>, unknown>> = {},
): Promise<z.output<Output>> {
  const result = await invoke(c.var.ctx, operation, input);
  if (refused(result)) throw new PageRefused(result);
  return result;
}

export function operationNamed(ctx: Context, name: string): Operation | undefined {
  return ctx.parts("operations").find((operation) => operation.name === name);
}

export function mayCall(ctx: Context, operation: Operation): boolean {
  return operation.callers.includes("operator") && hasRole(ctx.actor, roleFor(operation));
}

/** A value of the address's query. An empty one, as a filter sends for "all", is none. */
export function textIn(c: Visit, name: string): string | undefined {
  return c.req.query(name) || undefined;
}

export function numberIn(c: Visit, name: string): number | undefined {
  const text = textIn(c, name);
  return text === undefined ? undefined : Number(text);
}

/** The paging input for a list whose `Pager` has the same `name`. */
export function paged(c: Visit, name = "cursor"): { cursor: number | undefined; limit: number } {
  return { cursor: numberIn(c, name), limit: 25 };
}

/** For a list that is usually seen whole. */
export function longPaged(c: Visit): ReturnType<typeof paged> {
  return { ...paged(c), limit: 100 };
}

/** The path of one of this owner's pages, such as `runs?state=failed`. */
export function pathTo(c: Visit, page: string): string {
  return `/cockpit/${c.var.ctx.owner}/${page}`;
}

/** A tag for pages that escapes the values in them: to`runs/${id}`. */
export function to(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}

/** The present page as `pathTo` takes it, with some of its query changed. */
export function here(c: Visit, changes: Record<string, string | number | undefined> = {}): string {
  const url = new URL(c.req.url);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  return url.pathname.split("/").slice(3).join("/") + url.search;
}
