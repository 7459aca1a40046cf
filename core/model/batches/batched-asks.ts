import type { MessageCreateParamsNonStreaming as Request } from "@anthropic-ai/sdk/resources/messages";
import { and, eq } from "drizzle-orm";
import { type Batch, type BatchedAsk, batches } from "../../../d1/schema/model.ts";
import { type Run, runs } from "../../../d1/schema/runs.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { idOf, newId } from "../../base/ids.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { after, MINUTE } from "../../base/time.ts";
import { enqueue } from "../../outbox/effect.ts";
import type { Called } from "../call.ts";
import { BUDGET_CODES, reservedByBatches, roomFor } from "../meter.ts";
import { BATCH_SHARE, priceOf, worstCaseOf } from "../prices.ts";
import { BATCH_ROOM, IN_BATCH } from "./codes.ts";
import { filesOf, type Replies, repliesOf, requestsKey } from "./files.ts";
import { customId } from "./rows.ts";
import { messageBatch } from "./send.ts";

/** A run that has needed so many batches finishes directly, so that neither expiries nor a changing question hold it for ever. */
const MAX_BATCHES = 10;

const WAITS = refusal(
  IN_BATCH,
  "It waits for a batch at Anthropic, at half the price. Most take under an hour, and none over a day. It can be hurried.",
);
const NO_ROOM = refusal(
  BATCH_ROOM,
  "It waits for other batches to end, since they may reserve only half of what the caps have left. It can be hurried.",
);

type Gathered = BatchedAsk & { params: Request };

/** In a batch a cache hit is a matter of luck, while writing the cache is always charged. */
function uncached(request: Request): Request {
  return JSON.parse(JSON.stringify(request, (key, value) => (key === "cache_control" ? undefined : value)));
}

/** The asks of one attempt of a run: answers those that its earlier batches have, and gathers the others for the next. */
export class BatchedAsks {
  readonly #ctx: Context;
  readonly #run: Run;
  readonly #earlier: Batch[];
  readonly #waits: boolean;
  readonly #gathered: Gathered[] = [];
  /** How often each question has been put in this attempt. To ask again is to want another answer. */
  readonly #times = new Map<string, number>();
  readonly #replies = new Map<string, Promise<Replies>>();

  private constructor(ctx: Context, run: Run, earlier: Batch[], canWait: boolean) {
    const { settings, ports } = ctx;
    const isPossible = settings.money.batches && Boolean(ports.config.ANTHROPIC_API_KEY) && !ports.payer;
    this.#ctx = ctx;
    this.#run = run;
    this.#earlier = earlier;
    this.#waits = canWait && isPossible && !run.hurried && earlier.length < MAX_BATCHES;
  }

  static async of(ctx: Context, run: Run, canWait: boolean): Promise<BatchedAsks> {
    const earlier = await ctx.store.all(batches, { where: eq(batches.runId, run.id), orderBy: batches.seq });
    return new BatchedAsks(ctx, run, earlier, canWait);
  }

  get hasBatches(): boolean {
    return this.#earlier.length > 0;
  }

  /** The system prompt is left out, so that a lesson accepted meanwhile costs no answer. After a failure all is asked anew. */
  #keyOf({ model, messages, output_config }: Request, name?: string): string {
    const question = idOf("q", model, name ?? JSON.stringify([messages, output_config?.format]));
    const times = this.#times.get(question) ?? 0;
    this.#times.set(question, times + 1);
    return idOf("q", question, `${times} ${this.#run.failures}`);
  }

  async #stored(key: string): Promise<Called | undefined> {
    const batch = this.#earlier.findLast(({ state, asks }) => state !== "open" && asks.some((ask) => ask.key === key));
    if (!batch) return undefined;
    const replies = this.#replies.get(batch.id) ?? repliesOf(this.#ctx, batch.id);
    this.#replies.set(batch.id, replies);
    return (await replies)[key];
  }

  /** The reply that a batch has brought, or `IN_BATCH`. Undefined if the call is to be made now. */
  async reply(request: Request, name?: string): Promise<Called | Refusal | undefined> {
    const key = this.#keyOf(request, name);
    const stored = await this.#stored(key);
    const { settings } = this.#ctx;
    const price = priceOf(settings, request.model);
    if (stored || !this.#waits || !price) return stored;
    const reserved = Math.ceil(worstCaseOf(settings, price, request) * BATCH_SHARE);
    // The direct call is then refused, and the routine learns why.
    if (this.#run.cost + reserved > this.#run.maxCost) return undefined;
    this.#gathered.push({ key, model: request.model, reserved, params: uncached(request) });
    return WAITS;
  }

  /** Sends as many of the gathered asks as the caps have room for. The others are put again by the next attempt. */
  async send(): Promise<Refusal | undefined> {
    const ctx = this.#ctx;
    if (this.#gathered.length === 0 || this.#earlier.some(({ state }) => state === "open")) return undefined;
    const id = newId("batch");
    let no = await this.#open(id, this.#gathered);
    const isCap = () => [...BUDGET_CODES, "RUN_CAP"].includes(no?.code ?? "");
    for (let count = this.#gathered.length >> 1; count > 0 && isCap(); count >>= 1)
      no = await this.#open(id, this.#gathered.slice(0, count));
    if (!no) return undefined;
    await ctx.files.delete(filesOf(id));
    return BUDGET_CODES.includes(no.code) && (await reservedByBatches(ctx)) > 0 ? NO_ROOM : no;
  }

  async #open(id: string, gathered: Gathered[]): Promise<Refusal | undefined> {
    const ctx = this.#ctx;
    const { id: runId, task, switches } = this.#run;
    const asks = gathered.map(({ key, model, reserved }) => ({ key, model, reserved }));
    const reserved = asks.reduce((sum, ask) => sum + ask.reserved, 0);
    const times = { createdAt: ctx.now(), dueAt: after(ctx.now(), MINUTE) };
    const requests = gathered.map(({ key, params }) => ({ custom_id: customId(id, key), params }));
    await ctx.files.putJson(requestsKey(id), requests);
    return ctx.commit(
      onlyIf(ctx.store.exists(runs, and(eq(runs.id, runId), eq(runs.hurried, false))), IN_BATCH, "It was hurried."),
      roomFor(ctx, reserved, { batched: true }),
      ctx.store.insert(batches, { id, runId, task, state: "open", asks, reserved, switches, ...times }),
      enqueue(ctx, messageBatch, id, { id, switches }),
    );
  }
}
