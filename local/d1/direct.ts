import { env } from "cloudflare:workers";
import type { DatabaseEnv } from "./database.ts";
import { type Answer, OBJECT_BINDING, OBJECT_NAME } from "./protocol.ts";

/** What the D1 binding would send to its service, as one call to the object. A request on the way costs more than the query. */
export async function askDatabase(sql: string | string[], params: unknown[], format: string): Promise<Answer> {
  const queries = Array.isArray(sql) ? sql.map((one, n) => ({ sql: one, params: params[n] })) : { sql, params };
  const object = (env as DatabaseEnv)[OBJECT_BINDING].getByName(OBJECT_NAME);
  return JSON.parse(await object.ask(JSON.stringify(queries), format));
}
