// What the local Worker can go on with although its clock stands. Whoever moves that clock waits for this first.

export const UNDER_WAY_HOST = "under-way.invalid";

// The second part is a run that was queued for at once after the clock was read.
const BUSY = `select id from runs where state = 'running' or (state = 'queued' and not_before <= ?1 and due_at <= ?1 + 60000)
  union all select id from runs where state = 'queued' and not_before > ?1 and due_at > not_before and code is null
  union all select id from outbox where (state = 'pending' and reason is null) or (state = 'attempting' and due_at > ?1)`;

/** No row shows that an owner or a task has been woken, so these messages are listed until they have been consumed. */
const messages: string[] = [];

export function noteSent(bodies: { to: string }[]): void {
  messages.push(...bodies.filter(({ to }) => to !== "outbox").map((body) => JSON.stringify(body)));
}

export function noteConsumed(bodies: unknown[]): void {
  for (const body of bodies) {
    const position = messages.indexOf(JSON.stringify(body));
    if (position >= 0) messages.splice(position, 1);
  }
}

/** The local Worker's side. */
export async function answerUnderWay(db: D1Database, now: Date): Promise<Response> {
  const before = [...messages];
  const rows = await db.prepare(BUSY).bind(now.getTime()).raw<[string]>();
  return Response.json([...new Set([...before, ...rows.flat(), ...messages])]);
}

/** The runs, effects and queue messages that are under way. */
export async function underWay(worker: (request: Request) => Promise<Response>): Promise<string[]> {
  return (await worker(new Request(`http://${UNDER_WAY_HOST}/`))).json();
}
