import { messageOf } from "../core/base/refusal.ts";

// One request for each query. Miniflare's own handle on D1 takes several, and whatever waits for the Worker asks often.

export const SQL_HOST = "sql.invalid";

/** The local Worker's side. */
export async function answerSql(request: Request, db: D1Database): Promise<Response> {
  const { query, values } = await request.json<{ query: string; values: unknown[] }>();
  return db
    .prepare(query)
    .bind(...values)
    .all()
    .then(
      ({ results }) => Response.json(results),
      (error: unknown) => new Response(messageOf(error), { status: 400 }),
    );
}

/** Runs one query on the local Worker's database. */
export async function askSql<Row>(
  worker: (request: Request) => Promise<Response>,
  query: string,
  values: unknown[] = [],
): Promise<Row[]> {
  const response = await worker(
    new Request(`http://${SQL_HOST}/`, { method: "POST", body: JSON.stringify({ query, values }) }),
  );
  if (!response.ok) throw new Error(await response.text());
  return response.json<Row[]>();
}
