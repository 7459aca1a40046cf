import Anthropic from "@anthropic-ai/sdk";
import type { Ports } from "../desk/ports.ts";
import { SECOND } from "../desk/time.ts";

/** It never retries: a retry is billed again, so each one has to come back through the meter. */
export function anthropicOf({ config, fetch }: Ports): Anthropic {
  return new Anthropic({ apiKey: config.ANTHROPIC_API_KEY, fetch, maxRetries: 0 });
}

/** Asks for the list of models, which takes the key and no token. It says nothing about billing or spend limits. */
export async function keyWorks(ports: Ports): Promise<boolean> {
  if (!ports.config.ANTHROPIC_API_KEY) return false;
  const listed = anthropicOf(ports).models.list({ limit: 1 }, { timeout: 20 * SECOND });
  return listed.then(() => true).catch(() => false);
}
