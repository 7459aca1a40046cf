type Ids = Record<string, string | undefined>;

const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|ACCOUNTS|HEARTBEAT/i;
const JSON_FIELD = /"(\w+)"\s*:\s*"((?:[^"\\]|\\.)*)"/g;
const SHORTEST_SECRET = 8;
const MAX_ERROR = 4000;

let config: object = {};

/** Names the deployment's variables, so that the values of its secrets reach no log. */
export function hideFromLogs(variables: object): void {
  config = variables;
}

/** A variable that is JSON also holds hosts, names and other ordinary words. Its secrets may turn up line by line. */
function secretsIn(value: string): string[] {
  const fields = Array.from(value.matchAll(JSON_FIELD)).filter(([, name = ""]) => SECRET_NAME.test(name));
  return [value, ...fields.flatMap(([, , text = ""]) => text.split(/\\./))];
}

function secrets(): string[] {
  return Object.entries(config)
    .flatMap(([name, value]) => (SECRET_NAME.test(name) && typeof value === "string" ? secretsIn(value.trim()) : []))
    .filter(({ length }) => length >= SHORTEST_SECRET);
}

/** An error's text without secrets, mail addresses and what it quotes, since parsers quote their input. */
export function scrubbed(text: string): string {
  return secrets()
    .reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text)
    .slice(0, MAX_ERROR)
    .replace(/"[\s\S]*"|"[\s\S]*/, '"…"')
    .replace(/[\w.+-]{1,64}@[a-z][\w-]*\.[\w.-]+/gi, "[address]");
}

/** One JSON line about something that has happened. It takes ids and codes, never text. */
export function logEvent(event: string, ids: Ids): void {
  console.info(JSON.stringify({ event, ...ids }));
}

/** One JSON line about a fault, with ids to find its rows by. */
export function logError(during: string, error: unknown, ids: Ids = {}): void {
  // Drizzle's own message lists a query's parameters, which may be somebody's text.
  const fault = error instanceof Error && error.cause instanceof Error && "params" in error ? error.cause : error;
  const text = fault instanceof Error ? (fault.stack ?? fault.message) : String(fault);
  console.error(JSON.stringify({ during, ...ids, error: scrubbed(text) }));
}
