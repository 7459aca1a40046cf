import type { Hono, Context as HonoContext } from "hono";
import type { Context } from "../../core/base/context.ts";
import type { Caller } from "../access.ts";
import type { WithPorts } from "../env.ts";

/** A part of the cockpit, served under `/cockpit/{owner}/{path}` and listed in its menu. */
export interface Section {
  path: string;
  label: string;
  routes: Hono<InCockpit>;
  /** Added to the cockpit's one style sheet. The content security policy allows no inline style. */
  css?: string;
}

/** The sections under their headings, and the address of their style sheet. */
export interface Frame {
  menu: Record<string, Section[]>;
  styleSheet: string;
}

/** A route sets `policy` to add directives to its own content security policy. */
export type InCockpit = WithPorts & { Variables: { ctx: Context; caller: Caller; frame: Frame; policy?: string } };

/** One request of a signed-in person. */
export type Visit = HonoContext<InCockpit>;
