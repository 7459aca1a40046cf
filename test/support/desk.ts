import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, inject, onTestFinished } from "vitest";
import { parse, stringify } from "yaml";
import { Client } from "../../cli/client.ts";
import { seed } from "../../cli/main-job.ts";
import { projectFiles } from "../../cli/project.ts";
import { SAMPLE_FEED } from "../../local/sample/sample.ts";
import { askSql } from "../../local/sql.ts";
import { FIRST_OWNER, FIRST_PROJECT, type StackOptions, startStack } from "../../local/stack.ts";
import { underWay } from "../../local/under-way.ts";
import { startLightBoxes } from "./light-boxes.ts";
import { takeWorkerd } from "./warm/workerd.ts";

export const ROOT = join(import.meta.dirname, "../..");
/** A Tuesday, 07:50 in Zurich: ten minutes before the news run. */
export const MORNING = new Date("2027-02-02T06:50:00Z");

export interface DeskOptions extends Partial<StackOptions> {
  /** Replaces top-level sections of the shipped settings. */
  settings?: object;
  /** Documents by path, added to the shipped ones or replacing them. Null leaves one out. */
  documents?: Record<string, string | null>;
  /** Lists the sample feed. */
  sample?: boolean;
  /** False switches the publisher off, for a test that does not look at the site. */
  publisher?: boolean;
  /** Gives each session a process in a sandbox, as `dev` does. In `npm test` only builds, readers and shells get one unasked. */
  sandboxed?: boolean;
  /** Builds releases as the simulation does, without Astro, for a test that is not about the build or what its pages show. */
  barePages?: boolean;
  /** Adds what acts unasked when days pass or a build fails: the reports, the directory's keeper, the build's fixer, and the alert about what has hung. */
  watch?: boolean;
}

export async function scratchDir() {
  const dir = await mkdtemp(join(inject("runDir"), "scratch-"));
  onTestFinished(() => rm(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

const PATIENCE_MS = 150_000;

/** Waits for something that happens in real time, such as a process starting. */
export async function until(condition: () => unknown, what = String(condition)) {
  const start = Date.now();
  for (; Date.now() < start + PATIENCE_MS; await sleep(Math.min(250, 15 + (Date.now() - start) / 5))) {
    const result = await condition();
    if (result) return result;
  }
  throw new Error(`gave up waiting for ${what}`);
}

const QUIET_SETTINGS = { watch: { hungAfterHours: 100_000 } };
const QUIET_DOCUMENTS = Object.fromEntries(
  ["daily-report", "weekly-summary", "build-fixer", "directory-keeper"].map((name) => [`playbooks/${name}.md`, null]),
);

const shipped = Object.fromEntries((await projectFiles(ROOT)).map(({ path, body }) => [path, body]));
const shippedSettings = parse(shipped["settings.yaml"]);

function documentsOf({ settings, documents, watch }: DeskOptions) {
  const own = {
    ...shippedSettings,
    notifications: { ntfy: { topic: "test" } },
    // Tests set their scene with a token. `tokens: {}` gives the shipped behaviour.
    tokens: { approveWording: false, approveSources: false },
    ...(!watch && QUIET_SETTINGS),
    ...settings,
  };
  const all = Object.entries({
    ...shipped,
    ...(!watch && QUIET_DOCUMENTS),
    "settings.yaml": stringify(own),
    ...documents,
  });
  return all.flatMap(([path, body]) => (body === null ? [] : [{ path, body }]));
}

/** The real Worker with the shipped playbooks, on a clock that the test moves. Close it yourself; `startDesk` does. */
export async function openTestDesk(options: DeskOptions = {}) {
  const dir = options.dir ?? (await mkdtemp(join(inject("runDir"), "desk-")));
  /** What the Worker logged. It logs only faults. */
  const logged: string[] = [];
  const workerd = options.dir || options.variant || options.inspect ? undefined : await takeWorkerd();
  const { sandboxed = !inject("lightSessions"), barePages } = options;
  const boxes = sandboxed ? undefined : (given) => startLightBoxes(given, barePages);
  const boot = (at: Date, change = {}) =>
    startStack({ boxes, ...options, ...change, dir, at, runtime: workerd?.start, log: (line) => logged.push(line) });
  let stack = await boot(options.at ?? MORNING);
  let closed = false;
  const client = (asPerson: boolean, owner = FIRST_OWNER) =>
    new Client({ url: stack.url, fetch: stack.fetch, dir, owner, asPerson });

  const desk = {
    dir,
    logged,
    get stack() {
      return stack;
    },
    /** The stand-ins. */
    get outside() {
      return stack.outside;
    },
    client,
    /** Calls an operation with a token. A refusal rejects with an error that has its `code`. */
    call: (name: string, input = {}, owner?: string): Promise<any> => client(false, owner).call(name, input),
    /** Calls an operation as the person in the cockpit. */
    person: (name: string, input = {}, owner?: string): Promise<any> => client(true, owner).call(name, input),
    list: async (name: string, input = {}): Promise<any[]> => (await desk.call(name, input)).items,
    sql: (query: string, ...values: unknown[]): Promise<any[]> => askSql(stack.runtime.fetch, query, values),
    /** Fetches a page of the live site. It follows a removed page's redirect, and no other. */
    async visit(path: string, project = FIRST_PROJECT): Promise<Response> {
      const response = await stack.outside.pages.serve(project, new Request(`https://${project}.pages.dev${path}`));
      return response.status === 302 ? desk.visit(response.headers.get("location"), project) : response;
    },

    /** Waits until all that can happen without the clock moving has happened. */
    async drain() {
      const busy = await underWay(stack.runtime.fetch, PATIENCE_MS);
      if (busy.length > 0)
        throw new Error(`gave up waiting for the desk to come to rest: ${JSON.stringify(busy)}\n${logged.join("\n")}`);
    },
    /** Moves the clock and nothing else. */
    moveClock({ days = 0, hours = 0, minutes = 0 }) {
      const to = stack.now().getTime() + ((days * 24 + hours) * 60 + minutes) * 60_000;
      return stack.control({ clockOffsetMs: to - Date.now() });
    },
    /** Moves the clock in one jump, ticks and drains, then ticks once more for what that left due. */
    async advance(by: { days?: number; hours?: number; minutes?: number } = {}) {
      await desk.moveClock(by);
      // An attempt that was in flight has outlived its lease by the jump, and a tick would call its outcome unknown.
      // One that a test keeps hanging is waited for only so long.
      const inFlight = () => desk.sql("select 1 from outbox where state = 'attempting'");
      for (let looks = 0; looks < 30 && (await inFlight()).length > 0; looks++) await sleep(50);
      do await stack.tick();
      while ((await desk.sql("select 1 from owners where due_at <= ?", stack.now().getTime())).length > 0);
      await desk.drain();
      await stack.tick();
      await desk.drain();
    },
    /** Runs a task now, drains, and gives its run. */
    async run(task: string) {
      const { run } = await desk.call("task_run", { task });
      await desk.drain();
      return desk.call("run_show", { id: run, transcript: true });
    },
    /** Decides an approval as the person, and drains. */
    async decide(id: string, decision: "approve" | "reject", more = {}) {
      const { hash } = await desk.call("approval_show", { id });
      await desk.person("approval_decide", { id, hash, decision, ...more });
      await desk.drain();
    },
    /** Saves a changed document as the person. */
    async edit(path: string, change: (body: string) => string) {
      const { body, version } = await desk.call("document_show", { path });
      return desk.person("document_save", { changes: [{ path, body: change(body), base: version }] });
    },
    /** Stops everything and starts again on the same state. The stand-ins forget all but Pages' sites. */
    async restart(change: Partial<StackOptions> = {}) {
      const at = stack.now();
      await stack.close();
      stack = await boot(at, change);
    },
    async close() {
      // By a second call the workerd could be serving another desk.
      if (closed) return;
      closed = true;
      await stack.close();
      await workerd?.release();
      await rm(dir, { recursive: true, force: true, maxRetries: 5 });
    },
  };

  await seed(client(false), client(true), documentsOf(options));
  if (options.publisher === false) await desk.call("switch_off", { name: "publisher" });
  if (options.sample) expect(await desk.call("feed_add", { url: SAMPLE_FEED })).toMatchObject({ ok: true });
  return desk;
}

export type TestDesk = Awaited<ReturnType<typeof openTestDesk>>;

/** A desk for one test. */
export async function startDesk(options?: DeskOptions): Promise<TestDesk> {
  const desk = await openTestDesk(options);
  onTestFinished(() => desk.close());
  return desk;
}
