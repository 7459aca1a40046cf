import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 300_000;

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** Milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of what each side gives. They take turns, so that other load on the machine falls on all alike. */
export async function inTurns<Side extends string>(
  rounds: number,
  sides: Record<Side, () => Promise<number>>,
): Promise<Record<Side, number>> {
  const all = Object.entries<() => Promise<number>>(sides).map(([side, take]) => ({
    side,
    take,
    values: [] as number[],
  }));
  for (let round = 0; round < rounds; round++) for (const { take, values } of all) values.push(await take());
  return Object.fromEntries(all.map(({ side, values }) => [side, median(values)])) as Record<Side, number>;
}

export async function until(condition: () => boolean | Promise<boolean>, everyMs = 100): Promise<void> {
  for (const end = Date.now() + PATIENCE_MS; !(await condition()); await sleep(everyMs))
    if (Date.now() > end) throw new Error(`gave up waiting for ${String(condition)}`);
}
