import type { Context } from "../../base/context.ts";
import { destinationOf } from "./destination.ts";
import { gitTarget } from "./git/target.ts";
import { httpTarget } from "./http/target.ts";
import { pagesTarget } from "./pages.ts";
import type { Target } from "./target.ts";

export async function targetOf(ctx: Context): Promise<Target> {
  const destination = await destinationOf(ctx);
  if (destination.kind === "git") return gitTarget(ctx, destination);
  return destination.kind === "http" ? httpTarget(ctx, destination) : pagesTarget(ctx);
}
