import { createHash, randomBytes } from "node:crypto";

export function hashOf(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** The same parts always give the same id, which makes an insert safe to repeat. */
export function idOf(prefix: string, ...parts: string[]): string {
  return `${prefix}_${hashOf(JSON.stringify(parts)).slice(0, 12)}`;
}

export function newId(prefix: string): string {
  return `${prefix}_${randomBytes(8).toString("hex")}`;
}
