import { z } from "zod";
import { ENVIRONMENT } from "../../core/checkup/environment.ts";
import { CommandError } from "../output.ts";
import type { Ask } from "../questions.ts";
import type { WranglerFile } from "./wrangler-file.ts";

const audience = z.string().regex(/^[0-9a-f]{64}$/);

const schema = z.object({
  CLOUDFLARE_ACCOUNT_ID: z.string().regex(/^[0-9a-f]{32}$/),
  PUBLIC_URL: z.string().regex(/^https:\/\/[a-z0-9-]+(\.[a-z0-9-]+)+$/),
  ADMIN_EMAIL: z.email(),
  ACCESS_TEAM: z.string().regex(/^[a-z0-9-]+$/),
  ACCESS_COCKPIT_AUD: audience,
  ACCESS_API_AUD: audience,
});

type Variables = z.output<typeof schema>;
type Name = keyof Variables;

const refuse = (message: string) => new CommandError(`${message} See docs/deploy.md.`, "INVALID_CONFIG");
const meaningOf = (name: Name) => ENVIRONMENT[name].meaning;

export function emptyVariables({ vars }: WranglerFile): Name[] {
  return schema.keyof().options.filter((name) => !vars[name]);
}

/** The file's variables. An empty one is taken from the environment, or asked for. */
export async function completeVariables(file: WranglerFile, env: NodeJS.ProcessEnv, ask: Ask): Promise<Variables> {
  const values = { ...file.vars };
  for (const name of emptyVariables(file)) values[name] = env[name] || (await ask(`${name}, ${meaningOf(name)}`));
  const { data, error } = schema.safeParse(values);
  if (error) {
    const wrong = error.issues.map(({ path }) => path[0] as Name).map((name) => `  ${name}: ${meaningOf(name)}\n`);
    throw refuse(`Set these under [vars] in wrangler.toml:\n${wrong.join("")}Nothing was changed.`);
  }
  if (data.ACCESS_COCKPIT_AUD === data.ACCESS_API_AUD)
    throw refuse("The cockpit and the API need an Access application each, or a token could approve.");
  return data;
}
