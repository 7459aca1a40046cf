import { and, eq, isNotNull, isNull } from "drizzle-orm";
import { z } from "zod";
import { people } from "../../d1/schema/governance.ts";
import { actorName } from "../base/actor.ts";
import type { Context } from "../base/context.ts";
import { oneLine } from "../base/one-line.ts";
import { operation } from "../base/operation.ts";
import { refusal } from "../base/refusal.ts";
import { said } from "../base/shapes.ts";

/** A person as the public sees them. */
export interface Credit {
  name: string;
  url?: string;
}

/** Everybody who has chosen a display name, by the name that rows give an actor. */
export async function displayNames(ctx: Context): Promise<Map<string, Credit>> {
  const named = await ctx.store.all(people, { where: and(isNotNull(people.name), isNull(people.trashedAt)) });
  return new Map(named.map(({ id, name, url }) => [`person:${id}`, { name: name ?? "", url: url ?? undefined }]));
}

export const setDisplayName = operation({
  name: "person_name",
  summary: "Choose the name under which the site shows you as author, reviewer or signer. It applies from now on.",
  callers: ["operator"],
  role: "editor",
  personAt: () => "people",
  overwrites: async (ctx) => ({ name: "", url: "", ...(await displayNames(ctx)).get(actorName(ctx.actor)) }),
  input: z.object({
    name: z
      .string()
      .max(80)
      .regex(/^[^@＠]*$/, "use a name, not a mail address")
      .optional()
      .describe("Such as Dr. Ada Sample. Without one the site does not name you"),
    url: z
      .url({ protocol: /^https?$/ })
      .max(300)
      .regex(/^\w+:\/\/[^/?#@]+([/?#]|$)/, "must not hold a user name or password")
      .optional()
      .describe("A page about you, which the name links to"),
  }),
  output: said,
  async run(ctx, input) {
    const name = oneLine(input.name ?? "") || null;
    const own = and(eq(people.id, "id" in ctx.actor ? ctx.actor.id : ""), isNull(people.trashedAt));
    if ((await ctx.store.count(people, own)) === 0)
      return refusal(
        "NOT_FOUND",
        "You have no role of your own here. Give yourself one under Settings › People first.",
      );
    return (
      (await ctx.commit(ctx.store.update(people, { name, url: input.url ?? null }, own))) ?? {
        message: name ? `The site will call you ${name}.` : "The site will not name you.",
      }
    );
  },
});
