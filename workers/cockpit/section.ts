import type { Hono, Context as HonoContext } from "hono";
import type { Context } from "../../core/base/context.ts";
import type { Caller } from "../access.ts";
import type { WithPorts } from "../env.ts";
import type { IconName } from "./ui/icons.tsx";

/** A part of the cockpit, served under `/cockpit/{owner}/{path}` and listed under its place in `menu.ts`. */
export interface Section {
  path: string;
  label: string;
  routes: Hono<InCockpit>;
  /** Added to the cockpit's one style sheet. The content security policy allows no inline style. */
  css?: string;
}

/** An entry of the menu. It opens its first section, and has a tab for each. */
export interface Place {
  label: string;
  icon: IconName;
  sections: [Section, ...Section[]];
}

/** What is around every page. */
export interface Frame {
  /** A phone's bar has room for six places. Settings and the machinery are `behind` them. */
  menu: { places: Place[]; behind: Place[] };
  styleSheet: string;
}

/** A route sets `policy` to add directives to its own content security policy. */
export type InCockpit = WithPorts & { Variables: { ctx: Context; caller: Caller; frame: Frame; policy?: string } };

/** One request of a signed-in person. */
export type Visit = HonoContext<InCockpit>;
