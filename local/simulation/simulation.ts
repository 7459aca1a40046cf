import { parseDocument } from "yaml";
import { SETTINGS_PATH, type Settings } from "../../core/base/settings/settings.ts";
import { DAY, localTime, nextLocal } from "../../core/base/time.ts";
import { PUBLISHER } from "../../core/publish/queue.ts";
import { type Stack, startStack } from "../stack.ts";
import { startSimulatedBoxes } from "./boxes.ts";
import { bundleSimulation, type Patch } from "./bundle.ts";
import { Chance } from "./chance.ts";
import { Clock } from "./clock.ts";
import { type Figures, figuresOf } from "./figures.ts";
import { judge, type Violation } from "./judge/judge.ts";
import { Ledger } from "./ledger.ts";
import { Witness } from "./witness.ts";
import { simulatedModel } from "./world/model.ts";
import { Operator } from "./world/operator.ts";
import { Outages } from "./world/outages.ts";
import { People } from "./world/people.ts";
import { Sources } from "./world/sources.ts";
import { type Cockpit, operate, persisting, type World } from "./world/world.ts";

const KILLED_SANDBOXES = 0.02;

export interface Scenario {
  /** The first day, in the owner's time zone. */
  from: string;
  seed: number;
  /** Nobody writes, publishes or decides anything. */
  idle?: boolean;
  faults?: boolean;
  hostile?: boolean;
  patches?: Patch[];
}

interface SimulationOptions extends Scenario {
  dir: string;
  settings: Settings;
  /** Makes the owner from the folder's documents. */
  signIn(stack: Stack): Promise<Cockpit>;
  log(line: string): void;
}

export interface Simulation {
  stack: Stack;
  clock: Clock;
  ledger: Ledger;
  /** Lives through the next day, and gives its date. */
  liveDay(): Promise<string>;
  figures(this: void): Promise<Figures>;
  /** Has the real site build make one more release, without faults. Gives a violation if that fails. */
  buildSite(): Promise<Violation[]>;
  /** Gives the operator a last look, and the judge the ledger. */
  verdict(): Promise<Violation[]>;
}

function midnightOf(day: string, timeZone: string): Date {
  let time = new Date(Date.parse(day) - 2 * DAY);
  while (localTime(time, timeZone).day < day) time = nextLocal(time, "00:00", timeZone);
  return time;
}

/** The real Worker in a made-up world. It is given neither a key nor a way to the internet. Close its stack when done. */
export async function startSimulation(options: SimulationOptions): Promise<Simulation> {
  const { dir, settings, seed, idle, log } = options;
  const chance = new Chance(seed);
  const ledger = new Ledger();
  let midnight = midnightOf(options.from, settings.timeZone);
  const clock = new Clock(midnight.getTime());
  const now = () => new Date(clock.now);

  let astro = false;
  let gatewayCalls = 0;
  function kills(): boolean {
    const hit = clock.faults !== undefined && chance.of("kill", clock.now, gatewayCalls++).hits(KILLED_SANDBOXES);
    if (hit) clock.struck.push("killed sandbox");
    return hit;
  }
  const stack = await startStack({
    dir,
    log,
    config: { HEARTBEAT_URL: "" },
    answer: simulatedModel(chance, now, options.hostile ?? false),
    variant: { now, bundle: await bundleSimulation(options.patches) },
    boxes: (host) => startSimulatedBoxes(host, { astro: () => astro, kills }),
  });

  try {
    await clock.drive(stack.runtime.fetch);
    const cockpit = await options.signIn(stack);
    const world: World = {
      stack,
      dir,
      cockpit,
      settings,
      ledger,
      chance,
      now: () => clock.now,
      plan: clock.plan.bind(clock),
    };
    const [sources, people, operator, outages] = [
      new Sources(world),
      new People(world),
      new Operator(world),
      new Outages(world),
    ];
    const actors = [...(idle ? [] : [sources, people, operator]), ...(options.faults ? [outages] : [])];
    const witness = new Witness(stack.outside, dir, ledger);
    const observe = () => {
      witness.note(clock.now);
      people.readMail();
      clock.struck.push(...outages.struck());
      gatewayCalls = 0;
    };

    await sources.subscribe();
    if (!idle) await operate(world, "mail_test");
    await clock.rest().then(observe);
    if (options.faults) clock.faults = seed;

    let daysLived = 0;
    return {
      stack,
      clock,
      ledger,
      async liveDay() {
        const day = { number: daysLived, start: midnight.getTime(), chance: chance.of("day", daysLived++) };
        for (const actor of actors) actor.plan(day);
        midnight = nextLocal(midnight, "00:00", settings.timeZone);
        while (await clock.step(midnight.getTime())) observe();
        return localTime(new Date(day.start), settings.timeZone).day;
      },
      figures: figuresOf(world, clock),
      async buildSite() {
        astro = true;
        clock.faults = undefined;
        outages.end();
        await clock.rest();
        await relabelSite(world);
        await clock.rest().then(observe);
        const [last] = (
          await persisting(() => cockpit.call<{ items: { state: string; reason: string }[] }>("release_list"))
        ).items;
        return last?.state === "failed"
          ? [{ code: "BUILD_FAILED", at: now().toISOString(), message: last.reason }]
          : [];
      },
      async verdict() {
        await operator.lastLook();
        return judge(ledger, settings, midnight.getTime());
      },
    };
  } catch (error) {
    await stack.close();
    throw error;
  }
}

/** A changed tagline calls for a release of the whole site. */
async function relabelSite(world: World): Promise<void> {
  const { cockpit, settings } = world;
  const { body, version } = await persisting(() =>
    cockpit.call<{ body: string; version: number }>("document_show", { path: SETTINGS_PATH }),
  );
  const document = parseDocument(body);
  document.setIn(["site", "tagline"], `Simulated: ${settings.site.tagline}`.slice(0, 100));
  await persisting(() =>
    cockpit.call("document_save", { changes: [{ path: SETTINGS_PATH, body: document.toString(), base: version }] }),
  );
  await operate(world, "task_run", { task: PUBLISHER });
}
