import Anthropic from "@anthropic-ai/sdk";
import type { Ports } from "../base/ports.ts";
import { SECOND } from "../base/time.ts";

const clients = new WeakMap<Ports["fetch"], Anthropic>();

/** It never retries: a retry is billed again, so each one has to come back through the meter. */
export function anthropicOf({ config: { ANTHROPIC_API_KEY: apiKey }, fetch }: Ports): Anthropic {
  const known = clients.get(fetch);
  const client = known && known.apiKey === apiKey ? known : new Anthropic({ apiKey, fetch, maxRetries: 0 });
  clients.set(fetch, client);
  return client;
}

/** Asks for the list of models, which takes the key and no token. It says nothing about billing or spend limits. */
export async function keyWorks(ports: Ports): Promise<boolean> {
  if (!ports.config.ANTHROPIC_API_KEY) return false;
  const listed = anthropicOf(ports).models.list({ limit: 1 }, { timeout: 20 * SECOND });
  return listed.then(() => true).catch(() => false);
}
