import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const LOOK_EVERY_MS = 20;

/** Empty for a process that has just ended. */
function procFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

function startedByUs(pid: string): boolean {
  const parent = /^PPid:\s+(\d+)/m.exec(procFile(pid, "status"))?.[1];
  return parent !== undefined && (parent === `${process.pid}` || startedByUs(parent));
}

function ownProcesses(command: RegExp): string[] {
  return readdirSync("/proc").filter(
    (pid) => /^\d+$/.test(pid) && command.test(procFile(pid, "cmdline").replaceAll("\0", " ")) && startedByUs(pid),
  );
}

/**
 * The most resident memory, in MB, that any one process with this command line holds during the work.
 * Only processes that the benchmark started count. It needs Linux, and slows the work: do not time the same round.
 */
export async function peakMemory(command: RegExp, work: () => Promise<unknown>): Promise<number> {
  // Resets the kernel's high-water mark of those that already run.
  for (const pid of ownProcesses(command)) writeFileSync(`/proc/${pid}/clear_refs`, "5");
  let peakKb = 0;
  function look(): void {
    for (const pid of ownProcesses(command))
      peakKb = Math.max(peakKb, Number(/^VmHWM:\s+(\d+)/m.exec(procFile(pid, "status"))?.[1] ?? 0));
  }
  const looking = setInterval(look, LOOK_EVERY_MS);
  await work().finally(() => clearInterval(looking));
  look();
  if (peakKb === 0) throw new Error(`no process of this benchmark matched ${command}`);
  return peakKb / 1024;
}
