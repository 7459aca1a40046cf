import { setTimeout as sleep } from "node:timers/promises";

/** The last is above a second, since R2 takes one write a second to a key. */
const PAUSES_MS = [0, 200, 1200];

/** What Cloudflare calls passing. R2 ends its messages with a code: internal error, unavailable, too many writes. */
const PASSING =
  /Network connection lost|storage caused object to be reset|reset because its code was updated|transient issue|\((10001|10043|10058)\)/;

/** Makes a call to D1 or R2, and repeats it after a passing failure. A call that failed may still have taken effect. */
export async function repeating<T>(call: () => Promise<T>): Promise<T> {
  for (const pause of PAUSES_MS) {
    try {
      return await call();
    } catch (error) {
      if (!PASSING.test(String(error))) throw error;
    }
    await sleep(pause * (1 + Math.random()));
  }
  return call();
}
