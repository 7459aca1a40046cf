import type { z } from "zod";
import type { Role } from "../../d1/schema/governance.ts";
import { roleRefusal, SYSTEM } from "./actor.ts";
import { audited, choicesIn } from "./audit.ts";
import type { Context, Precondition, Write } from "./context.ts";
import { checked } from "./input-faults.ts";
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

/** The values that an operation would replace. `inWords` tells how things stand, where no field does. */
export type Present<Field extends PropertyKey = string> = Partial<Record<Field, unknown>> & { inWords?: string };

interface Definition<Input extends z.ZodObject, Output extends z.ZodType> {
  name: string;
  summary: string;
  callers: ("agent" | "operator")[];
  /** The least role that an operator needs. Default: `viewer` for what only reads, otherwise `admin`. */
  role?: Role;
  /** Its success ends the session, which saves the turn in which the model would read everything again just to say so. */
  finishes?: true;
  /** It changes nothing. */
  reads?: true;
  /** It decides or loosens something, so no token will do. Gives the cockpit page where a person can do it. */
  personAt?(input: z.output<Input>): string;
  /** The id that the audit log records. Default: the input's `id`. */
  subject?(input: z.output<Input>): string | undefined;
  /** It neither overwrites nor destroys what somebody may want to keep. */
  loses?: "nothing";
  /**
   * It replaces values, and this gives the present ones in the shape of the input, from the fields that name the thing.
   * Its forms open with them, and show a change that came between in place of undoing it.
   */
  overwrites?(ctx: Context, input: z.input<Input>): Promise<Present<keyof z.input<Input>> | Refusal>;
  /** It cannot be undone, and this lists what would go. The cockpit asks first, unless the list is empty. */
  destroys?(ctx: Context, input: z.output<Input>): Promise<string[] | Refusal>;
  /** It is a step of a command, and has no form in the cockpit. */
  noForm?: true;
  input: Input;
  output: Output;
  run(ctx: Context, input: z.output<Input>): Promise<z.input<Output> | Refusal>;
}

declare module "./parts.ts" {
  interface Parts {
    operations: Operation;
  }
}

/** What an operator can change has to say what it did, and what that can cost. Its forms need both. */
export type FitForForms =
  | { reads: true }
  | { callers: "agent"[] }
  | { noForm: true }
  | ({ output: z.ZodType<{ message: string }> } & (
      | { loses: "nothing" }
      | { overwrites: unknown }
      | { destroys: unknown }
    ));

export function operation<Input extends z.ZodObject, Output extends z.ZodType>(
  definition: Operation<Input, Output> & FitForForms,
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

/** The id under which the audit log records this call. */
export function subjectOf<Input extends z.ZodObject>(
  operation: Operation<Input>,
  input: z.output<Input>,
): string | null {
  return idLike(operation.subject?.(input) ?? input.id);
}

export function inputFor<Input extends z.ZodObject>(
  operation: Operation<Input>,
  given: unknown,
): z.output<Input> | Refusal {
  return checked(operation.input.strict(), given) as z.output<Input> | Refusal;
}

/**
 * The one way to call an operation: it checks the caller and the input, and writes the audit row with the change.
 * `guard` goes with the first change too, and can refuse it.
 */
export async function invoke<Input extends z.ZodObject, Output extends z.ZodType>(
  ctx: Context,
  operation: Operation<Input, Output>,
  rawInput: unknown,
  guard?: Precondition,
): Promise<z.output<Output> | Refusal> {
  const { result, audit } = await perform(ctx, operation, rawInput, guard);
  if (audit) await ctx.as(SYSTEM).commit(audit);
  return result;
}

/** `invoke` for a caller with a batch of its own to write. `audit` is the row that no change has carried, and belongs in it. */
export async function perform<Input extends z.ZodObject, Output extends z.ZodType>(
  ctx: Context,
  operation: Operation<Input, Output>,
  rawInput: unknown,
  guard?: Precondition,
): Promise<{ result: z.output<Output> | Refusal; audit: Write }> {
  const input = inputFor(operation, rawInput);
  const subject = refused(input) ? null : subjectOf(operation, input);
  const choices = refused(input) ? undefined : choicesIn(operation.input, input);
  const entry = (result?: string) => audited(ctx, operation.name, subject, result, choices);
  const unwritten: Write[] = [entry(), guard];

  async function run(): Promise<z.input<Output> | Refusal> {
    if (refused(input)) return input;
    if (operation.personAt && ctx.actor.kind !== "person") return needsPerson(ctx, operation.personAt(input));
    return operation.run(ctx.withOnce(unwritten), input);
  }
  const result = permissionRefusal(ctx, operation) ?? (await run());

  const worthAuditing = ctx.actor.kind === "agent" || !operation.reads;
  if (refused(result)) return { result, audit: worthAuditing && entry(result.code) };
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
