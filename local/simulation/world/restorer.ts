import { MINUTE } from "../../../core/base/time.ts";
import { readRecords } from "./records.ts";
import { allOf, type Day, operate, sometime, submit, type World } from "./world.ts";

const RESTORE_DAY = 2;
const LOOK_AGAIN_MS = 5 * MINUTE;

/** The operator, who once a week sets the desk back to that morning's backup. */
export class Restorer {
  readonly #world: World;
  #backup: { id: string; at: number } | undefined;

  constructor(world: World) {
    this.#world = world;
  }

  plan(day: Day): void {
    if (day.number % 7 !== RESTORE_DAY) return;
    this.#world.plan(sometime(day, "backup", 8, 12), () => this.#backUp());
    this.#world.plan(sometime(day, "restore", 16, 17), () => this.#ask());
  }

  async #backUp(): Promise<void> {
    const made = await operate<{ id: string }>(this.#world, "backup_create");
    this.#backup = made && { id: made.id, at: this.#world.now() };
  }

  async #ask(): Promise<void> {
    const backup = this.#backup;
    const asked = backup && (await operate<{ id: string }>(this.#world, "backup_restore", { id: backup.id }));
    if (asked) await this.#follow(asked.id, backup.at);
  }

  async #stateOf(id: string): Promise<string> {
    return (await operate<{ state: string }>(this.#world, "restore_show", { id }))?.state ?? "ended";
  }

  async #follow(id: string, since: number): Promise<void> {
    const { ledger, now, plan } = this.#world;
    const state = await this.#stateOf(id);
    if (state === "waiting") await this.#approve(id, since);
    if (state !== "done" && state !== "ended") return plan(now() + LOOK_AGAIN_MS, () => this.#follow(id, since));
    for (const span of [ledger.restores.at(-1), ledger.pauses.at(-1)])
      if (span?.to === Number.POSITIVE_INFINITY) span.to = now();
    await operate(this.#world, "switch_on");
  }

  async #approve(restore: string, since: number): Promise<void> {
    const { ledger, now } = this.#world;
    await readRecords(this.#world);
    // If work has gone on since the inbox asked, the first approval is refused and it asks again.
    for (let asked = 0; asked < 2; asked++) {
      const [{ id } = {}] = await allOf<{ id?: string }>(this.#world, "approval_list", { kind: "restore" });
      const shown = id && (await operate<{ hash: string }>(this.#world, "approval_show", { id }));
      if (shown) await submit(this.#world, "approval_decide", { id, hash: shown.hash, decision: "approve" });
    }
    if ((await this.#stateOf(restore)) === "waiting") return;
    ledger.restores.push({ from: since, to: Number.POSITIVE_INFINITY });
    ledger.pauses.push({ from: now(), to: Number.POSITIVE_INFINITY });
  }
}
