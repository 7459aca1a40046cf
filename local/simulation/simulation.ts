import { parseDocument } from "yaml";
import { SETTINGS_PATH, storedSettings } from "../../core/base/settings/settings.ts";
import { localTime, MINUTE, nextLocal, startOfDay } from "../../core/base/time.ts";
import { BATCH_SIZE } from "../../core/governance/approvals/approval.ts";
import { PUBLISHER } from "../../core/publish/queue.ts";
import { type Stack, startStack } from "../stack.ts";
import { startSimulatedBoxes } from "./boxes.ts";
import { bundleSimulation, type Patch } from "./bundle.ts";
import { Chance } from "./chance.ts";
import { Clock } from "./clock.ts";
import { type CapsUsed, capsUsedOn, type Figures, figuresOf } from "./figures.ts";
import { judge, type Violation } from "./judge/judge.ts";
import { Ledger } from "./ledger.ts";
import { FIRST, MAIL_ACCOUNTS, NEIGHBOUR, neighbourSettings, type Owner } from "./owners.ts";
import { openPublication, type Publication } from "./publication.ts";
import { Witness } from "./witness.ts";
import { findsADay } from "./world/firms.ts";
import { simulatedModel } from "./world/model.ts";
import { Outages } from "./world/outages.ts";
import { TRAFFIC_ACCOUNTS } from "./world/readers.ts";
import { readRecords } from "./world/records.ts";
import { type Cockpit, operate, persisting, type World } from "./world/world.ts";

const KILLED_SANDBOXES = 0.02;
const BATCH_MINUTES = [1, 45] as const;

export interface Scenario {
  /** The first day, in the owner's time zone. */
  from: string;
  seed: number;
  /** Nobody writes, publishes or decides anything. */
  idle?: boolean;
  /** There is work enough to reach the day's caps. */
  full?: boolean;
  /** A second owner shares the Worker. Default: only with faults or the hostile model, so that a plain rehearsal stays quick. */
  twoOwners?: boolean;
  faults?: boolean;
  hostile?: boolean;
  patches?: Patch[];
  /** The path of a nightdesk.config.ts. */
  projectConfig?: string;
}

interface SimulationOptions extends Scenario {
  dir: string;
  /** The text of the folder's settings. */
  settings: string;
  /** Makes an owner from the folder's documents, with these settings. */
  signIn(stack: Stack, owner: string, settings: string): Promise<Cockpit>;
  log(line: string): void;
}

export interface Simulation {
  stack: Stack;
  clock: Clock;
  /** The first owner's, as are the figures. */
  ledger: Ledger;
  /** Lives through the next day, and gives its date. */
  liveDay(): Promise<string>;
  figures(this: void): Promise<Figures>;
  /** How many decisions the operator has made on each day so far, and about how many items. A batch is one decision. */
  decisionsByDay: number[];
  itemsByDay: number[];
  capsUsedByDay: CapsUsed[];
  /** Has the real site build make one more release, without faults. Gives a violation if that fails. */
  buildSite(): Promise<Violation[]>;
  /** Gives the operator a last look, and the judge the ledger. */
  verdict(): Promise<Violation[]>;
}

/** Outreach reaches its cap only if a whole day's drafts may wait at once. */
function withAllDrafts(settings: string): string {
  const document = parseDocument(settings);
  document.setIn(["outreach", "batch"], BATCH_SIZE);
  return document.toString();
}

/** The real Worker in a made-up world. It is given neither a key nor a way to the internet. Close its stack when done. */
export async function startSimulation(options: SimulationOptions): Promise<Simulation> {
  const { dir, seed, idle = false, full = false, log, twoOwners = options.faults || options.hostile } = options;
  const { timeZone, directory } = storedSettings(FIRST.id, options.settings);
  const chance = new Chance(seed);
  let midnight = startOfDay(options.from, timeZone);
  const clock = new Clock(midnight.getTime());
  const now = () => new Date(clock.now);

  let astro = false;
  let gatewayCalls = 0;
  let sandboxStarts = 0;
  function started(owner: string): void {
    if (owner === FIRST.id) sandboxStarts++;
  }
  function kills(): boolean {
    const hit = clock.faults !== undefined && chance.of("kill", clock.now, gatewayCalls++).hits(KILLED_SANDBOXES);
    if (hit) clock.struck.push("killed sandbox");
    return hit;
  }
  const stack = await startStack({
    dir,
    log,
    config: { HEARTBEAT_URL: "", MAIL_ACCOUNTS, TRAFFIC_ACCOUNTS },
    answer: simulatedModel(chance, now, options.hostile ?? false, findsADay(full, directory)),
    variant: { now, bundle: await bundleSimulation(options.patches, options.projectConfig) },
    boxes: (host) => startSimulatedBoxes(host, { astro: () => astro, kills, started }),
  });

  stack.outside.model.batches.takesMs = () => chance.of("batch", clock.now).between(...BATCH_MINUTES) * MINUTE;

  async function open(owner: Owner, settings: string): Promise<Publication> {
    const world: World = {
      owner,
      stack,
      dir,
      cockpit: await options.signIn(stack, owner.id, settings),
      settings: storedSettings(owner.id, settings),
      ledger: new Ledger(),
      chance: owner.isNeighbour ? chance.of(owner.id) : chance,
      full: full && !owner.isNeighbour,
      now: () => clock.now,
      plan: clock.plan.bind(clock),
    };
    return openPublication(world, idle);
  }

  try {
    await clock.drive(stack.runtime.fetch);
    const first = await open(FIRST, full ? withAllDrafts(options.settings) : options.settings);
    const others = twoOwners ? [await open(NEIGHBOUR, neighbourSettings(options.settings))] : [];
    const publications = [first, ...others];
    const { world } = first;
    const { ledger } = world;
    const outages = new Outages(world);
    if (options.faults) first.actors.push(outages);
    const witness = new Witness(stack.outside, dir, [world, ...others.map((one) => one.world)]);
    const observe = () => {
      witness.note(clock.now);
      for (const { people } of publications) people.readMail();
      clock.struck.push(...outages.struck());
      gatewayCalls = 0;
    };
    /** Ends all faults, and lets the runs that are under way finish without time passing. */
    async function calm(): Promise<void> {
      clock.faults = undefined;
      clock.durations = undefined;
      outages.end();
      await clock.rest().then(observe);
    }

    await clock.rest().then(observe);
    clock.durations = seed;
    if (options.faults) clock.faults = seed;

    const decisionsByDay: number[] = [];
    const itemsByDay: number[] = [];
    const capsUsedByDay: CapsUsed[] = [];
    return {
      stack,
      clock,
      ledger,
      decisionsByDay,
      itemsByDay,
      capsUsedByDay,
      async liveDay() {
        const [number, start] = [decisionsByDay.length, midnight.getTime()];
        for (const one of publications)
          for (const actor of one.actors) actor.plan({ number, start, chance: one.world.chance.of("day", number) });
        midnight = nextLocal(midnight, "00:00", timeZone);
        while (await clock.step(midnight.getTime())) observe();
        for (const one of publications) await readRecords(one.world);
        const decisions = ledger.decisions.filter(({ at }) => at >= start);
        decisionsByDay.push(decisions.length);
        itemsByDay.push(decisions.reduce((sum, { items }) => sum + items, 0));
        const { day } = localTime(new Date(start), timeZone);
        capsUsedByDay.push(await capsUsedOn(world, day));
        return day;
      },
      figures: () => figuresOf(world, clock, sandboxStarts),
      async buildSite() {
        await calm();
        astro = true;
        await relabelSite(world);
        await clock.rest().then(observe);
        const [last] = (
          await persisting(() => world.cockpit.call<{ items: { state: string; reason: string }[] }>("release_list"))
        ).items;
        return last?.state === "failed"
          ? [{ code: "BUILD_FAILED", at: now().toISOString(), message: last.reason }]
          : [];
      },
      async verdict() {
        await calm();
        for (const { operator } of publications) await operator.lastLook();
        return judge(
          publications.map((one) => one.world),
          midnight.getTime(),
        );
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
