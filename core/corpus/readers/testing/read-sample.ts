import { refused } from "../../../base/refusal.ts";
import { type Origin, type Reading, readSource } from "../read-source.ts";

/** Reads a sample that must not be refused. */
export async function readSample(sample: string | Uint8Array, origin: Origin = {}): Promise<Reading> {
  const reading = await readSource(typeof sample === "string" ? Buffer.from(sample) : sample, origin);
  if (refused(reading)) throw new Error(`${reading.code}: ${reading.message}`);
  return reading;
}
