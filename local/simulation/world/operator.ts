import { SECOND } from "../../../core/base/time.ts";
import type { View } from "../../../core/governance/approvals/view.ts";
import type { Ledger } from "../ledger.ts";
import { allOf, type Day, operate, persisting, sometime, submit, type World } from "./world.ts";

type Decision = Ledger["shown"][number]["decision"];
type Approval = { id: string; kind: string; title: string; hash: string; rejectable: boolean; view: View };
type SentMail = { id: string; recipient: string; state: string; reason: string | null };

/** The kind under which the ledger has a mail that the cockpit lists as waiting, with its reason. */
export const WAITING_MAIL = "waiting-mail";

const NEVER_APPROVED = ["failed-claims", "lesson"];
/** `Restorer` decides these. */
const LEFT_ALONE = "restore";
const SHARES = { leave: 0.05, reject: 0.1 };
const DAYS_BETWEEN_PAUSES = 6;

/** The person in the cockpit: looks in four times a day, decides, and now and then pulls the kill switch. */
export class Operator {
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  plan(day: Day): void {
    const { plan } = this.#world;
    const isAway = day.number > 1 && day.chance.of("away").hits(0.1);
    if (!isAway)
      for (const hour of [7, 10, 14, 19]) plan(sometime(day, `visit ${hour}`, hour, hour + 1), () => this.#visit());
    if (day.number % DAYS_BETWEEN_PAUSES !== 1) return;
    const pause = { from: sometime(day, "stop", 7, 10), to: sometime(day, "resume", 11, 16) };
    // The model takes longer than this over its first answer, so the switch meets that run in mid-work.
    plan(pause.from - 2 * SECOND, () => this.#runNow());
    plan(pause.from, () => this.#pull());
    plan(pause.to, () => this.#resume());
  }

  /** Reads all that still waits, and decides nothing. */
  async lastLook(): Promise<void> {
    for (const state of ["open", "parked"])
      for (const { id } of await allOf<{ id: string }>(this.#world, "approval_list", { state }))
        await this.#see(id, () => "leave");
    const { ledger, now } = this.#world;
    for (const { recipient, state, reason } of await allOf<SentMail>(this.#world, "mail_outbox"))
      if (state === "pending" && reason)
        ledger.shown.push({ at: now(), kind: WAITING_MAIL, title: reason, text: recipient, decision: "leave" });
  }

  async #runNow(): Promise<void> {
    const { ledger, now } = this.#world;
    const started = await submit<{ run: string }>(this.#world, "task_run", { task: "check-models" });
    if (started) ledger.orders.push({ at: now(), run: started.run });
  }

  async #pull(): Promise<void> {
    const { cockpit, ledger, now } = this.#world;
    await persisting(() => cockpit.call("switch_off", { reason: "The simulated operator has a look." }));
    ledger.pauses.push({ from: now(), to: Number.POSITIVE_INFINITY });
  }

  async #resume(): Promise<void> {
    const { cockpit, ledger, now } = this.#world;
    Object.assign(ledger.pauses.at(-1) ?? {}, { to: now() });
    await persisting(() => cockpit.call("switch_on"));
  }

  async #visit(): Promise<void> {
    const { chance, now } = this.#world;
    const open = await allOf<{ id: string }>(this.#world, "approval_list");
    for (const [n, { id }] of open.toReversed().entries()) {
      const mood = chance.of("mood", now(), n).below(1);
      const seen = await this.#see(id, ({ kind, rejectable }) => {
        if (mood < SHARES.leave || kind === LEFT_ALONE) return "leave";
        return rejectable && (NEVER_APPROVED.includes(kind) || mood < SHARES.leave + SHARES.reject)
          ? "reject"
          : "approve";
      });
      if (seen && seen.decision !== "leave") await this.#decide(seen, seen.decision);
    }
  }

  async #see(
    id: string,
    decide: (approval: Approval) => Decision,
  ): Promise<(Approval & { decision: Decision }) | undefined> {
    const { ledger, now } = this.#world;
    const approval = await operate<Approval>(this.#world, "approval_show", { id });
    if (!approval) return undefined;
    const { kind, title, view } = approval;
    const blocks = JSON.stringify(view.blocks);
    // An incident names a mail by its id, which the Mail page turns into a recipient.
    const mails =
      kind === "escalation" && blocks.includes("mail:out_") ? await allOf<SentMail>(this.#world, "mail_outbox") : [];
    const recipient = mails.find((mail) => blocks.includes(mail.id))?.recipient ?? "";
    const decision = decide(approval);
    ledger.shown.push({ at: now(), kind, title, text: `${blocks} ${recipient}`, decision });
    return { ...approval, decision };
  }

  async #decide({ id, kind, hash, view }: Approval, decision: Decision): Promise<void> {
    const cure = kind === "escalation" ? view.actions?.[0] : undefined;
    if (cure) await submit(this.#world, cure.operation, cure.input);
    await submit(this.#world, "approval_decide", { id, hash, decision });
  }
}
