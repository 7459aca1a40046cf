import { z } from "zod";
import type { Role } from "../../d1/schema/governance.ts";
import { roleRefusal, SYSTEM } from "./actor.ts";
import { audited } from "./audit.ts";
import type { Context, Write } from "./context.ts";
import { type Refusal, refusal, refused } from "./refusal.ts";

/** `web` can send data out, `private` can read what must not get out, `none` does neither. No playbook has both. */
export type Reach = "web" | "private" | "none";

/** Whatever the agent can call has to state its reach. */
type Reaching = { reach: Reach } | { callers: "operator"[]; reach?: undefined };

/** A capability. Tools, the HTTP API, the CLI and the cockpit are all views of these. */
export type Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> = Definition<
  Input,
  Output
> &
  Reaching;

interface Definition<Input extends z.ZodObject, Output extends z.ZodType> {
  name: string;
  summary: string;
  callers: ("agent" | "operator")[];
  /** The least role that an operator needs. Default: `viewer` for what only reads, otherwise `admin`. */
  role?: Role;
  /** It changes nothing. */
  reads?: true;
  /** It decides or loosens something, so no token will do. Gives the cockpit page where a person can do it. */
  personAt?(input: z.output<Input>): string;
  /** The id that the audit log records. Default: the input's `id`. */
  subject?(input: z.output<Input>): string | undefined;
  input: Input;
  output: Output;
  run(ctx: Context, input: z.output<Input>): Promise<z.input<Output> | Refusal>;
}

declare module "./parts.ts" {
  interface Parts {
    operations: Operation;
  }
}

export function operation<Input extends z.ZodObject, Output extends z.ZodType>(
  definition: Operation<Input, Output>,
): Operation<Input, Output> {
  return definition;
}

export function roleFor(operation: Operation): Role {
  return operation.role ?? (operation.reads ? "viewer" : "admin");
}

/** The address of a page of this owner's cockpit. */
export function cockpitUrl(ctx: Context, path: string): string {
  return `${ctx.ports.config.PUBLIC_URL ?? ""}/cockpit/${ctx.owner}/${path}`;
}

export function needsPerson(ctx: Context, path: string): Refusal {
  const link = cockpitUrl(ctx, path);
  return refusal("NEEDS_PERSON", `Only a person can do this, in the cockpit: ${link}`, { link });
}

function permissionRefusal({ actor }: Context, operation: Operation): Refusal | undefined {
  if (actor.kind === "agent") {
    const listed = operation.callers.includes("agent") && actor.run.grant?.tools.includes(operation.name);
    return listed ? undefined : refusal("FORBIDDEN", `${operation.name} is not one of this playbook's tools.`);
  }
  if (!operation.callers.includes("operator"))
    return refusal("FORBIDDEN", `Only the agent can call ${operation.name}.`);
  return roleRefusal(actor, roleFor(operation));
}

// Whatever a caller typed could be anybody's text, and the audit log keeps ids only.
const idLike = (value: unknown) => (typeof value === "string" && /^[\w:./-]{1,120}$/.test(value) ? value : null);

/** The one way to call an operation: it checks the caller and the input, and writes the audit row with the change. */
export async function invoke<Input extends z.ZodObject, Output extends z.ZodType>(
  ctx: Context,
  operation: Operation<Input, Output>,
  rawInput: unknown,
): Promise<z.output<Output> | Refusal> {
  const { result, audit } = await perform(ctx, operation, rawInput);
  if (audit) await ctx.as(SYSTEM).commit(audit);
  return result;
}

/** `invoke` for a caller with a batch of its own to write. `audit` is the row that no change has carried, and belongs in it. */
export async function perform<Input extends z.ZodObject, Output extends z.ZodType>(
  ctx: Context,
  operation: Operation<Input, Output>,
  rawInput: unknown,
): Promise<{ result: z.output<Output> | Refusal; audit: Write }> {
  const input = operation.input.strict().safeParse(rawInput) as z.ZodSafeParseResult<z.output<Input>>;
  const subject = input.success ? idLike(operation.subject?.(input.data) ?? input.data.id) : null;
  const unwritten = [audited(ctx, operation.name, subject)];

  async function run(): Promise<z.input<Output> | Refusal> {
    if (!input.success) return refusal("INVALID_INPUT", z.prettifyError(input.error));
    if (operation.personAt && ctx.actor.kind !== "person") return needsPerson(ctx, operation.personAt(input.data));
    return operation.run(ctx.withOnce(unwritten), input.data);
  }
  const result = permissionRefusal(ctx, operation) ?? (await run());

  const worthAuditing = ctx.actor.kind === "agent" || !operation.reads;
  if (refused(result)) return { result, audit: worthAuditing && audited(ctx, operation.name, subject, result.code) };
  return { result: operation.output.parse(result), audit: worthAuditing && unwritten[0] };
}

/**
 * Calls an operation, but gives its change to the caller, who commits it in one batch with what must not be parted from it.
 * The result holds only if that batch does. It suits an operation that does not read what it has written.
 */
export async function prepare<Input extends z.ZodObject, Output extends z.ZodType>(
  ctx: Context,
  operation: Operation<Input, Output>,
  rawInput: unknown,
): Promise<{ result: z.output<Output>; writes: Write } | Refusal> {
  const writes: Write[] = [];
  const result = await invoke(ctx.holding(writes), operation, rawInput);
  return refused(result) ? result : { result, writes };
}

export function notFound(what: string, id: string | number): Refusal {
  return refusal("NOT_FOUND", `There is no ${what} ${id}.`);
}
