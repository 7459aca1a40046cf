import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import type { MessageBatch, MessageBatchResult } from "@anthropic-ai/sdk/resources/messages/batches";
import { z } from "zod";
import { connectionLost, Faults } from "../faults.ts";
import { type ApiError, ERROR_FAULTS, errorResponse, newId } from "./errors.ts";

export const BATCHES_PATH = "/v1/messages/batches";
const DAY_MS = 86_400_000;

/**
 * `lost-request` and `lost-reply` drop the line before and after the service has acted, and `error-after-acting` answers 500
 * then. `cut-results` breaks off the results. `stall` has a new batch answer nothing until it expires.
 */
export type BatchFault =
  keyof typeof ERROR_FAULTS | "lost-request" | "lost-reply" | "error-after-acting" | "cut-results" | "stall";

const creation = z.strictObject({
  requests: z
    .array(
      z.strictObject({
        custom_id: z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/),
        params: z.record(z.string(), z.unknown()),
      }),
    )
    .min(1)
    .max(100_000)
    .refine((all) => new Set(all.map(({ custom_id }) => custom_id)).size === all.length, "custom_id must be unique"),
});
const paging = z.strictObject({
  limit: z.coerce.number().int().min(1).max(1000).default(20),
  after_id: z.string().optional(),
});

/** One request of a batch, as the model works on it. It is billed when the batch ends with it among the answered. */
export interface Work {
  result: Promise<MessageBatchResult>;
  bill(): void;
}

interface Item extends Pick<Work, "bill"> {
  customId: string;
  params: object;
  result?: MessageBatchResult;
}

export interface KeptBatch {
  id: string;
  headers: Headers;
  items: Item[];
  createdAt: number;
  /** When it ends, if all its answers are there by then. */
  readyAt: number;
  cancelledAt?: number;
  endedAt?: number;
  deleted?: true;
}

interface BatchOptions {
  now(): Date;
  work(params: MessageCreateParams, headers: Headers): Work;
  /** For answers that take real time: a batch is then confirmed at once, and this is called when they have all come. */
  onAnswered?(): void;
}

const time = (at: number | undefined) => (at === undefined ? null : new Date(at).toISOString());
const refuse = (status: ApiError["status"], message: string) => errorResponse({ status, message });

function described({ id, items, createdAt, cancelledAt, endedAt }: KeptBatch): MessageBatch {
  const hasEnded = endedAt !== undefined;
  const count = (type: string) => (hasEnded ? items.filter(({ result }) => result?.type === type).length : 0);
  return {
    id,
    type: "message_batch",
    processing_status: hasEnded ? "ended" : cancelledAt === undefined ? "in_progress" : "canceling",
    request_counts: {
      processing: hasEnded ? 0 : items.length,
      succeeded: count("succeeded"),
      errored: count("errored"),
      canceled: count("canceled"),
      expired: count("expired"),
    },
    created_at: new Date(createdAt).toISOString(),
    expires_at: new Date(createdAt + DAY_MS).toISOString(),
    cancel_initiated_at: time(cancelledAt),
    ended_at: time(endedAt),
    archived_at: null,
    results_url: hasEnded ? `https://api.anthropic.com${BATCHES_PATH}/${id}/results` : null,
  };
}

/** The Message Batches API. */
export class Batches {
  /** Every batch that was created, the oldest first. */
  readonly all: KeptBatch[] = [];
  readonly faults = new Faults<BatchFault>();
  /** How long a new batch takes, by the stand-in's clock. */
  takesMs: () => number = () => 0;
  readonly #options: BatchOptions;

  constructor(options: BatchOptions) {
    this.#options = options;
  }

  /** Ends those whose time has come. A cancellation comes too late for the first half of the requests. */
  advance(): void {
    const now = this.#options.now().getTime();
    for (const batch of this.all.filter(({ endedAt }) => endedAt === undefined)) {
      const { items, readyAt, cancelledAt, createdAt } = batch;
      const isDone = readyAt <= now && items.every(({ result }) => result);
      if (!isDone && cancelledAt === undefined && now < createdAt + DAY_MS) continue;
      const answered = isDone ? items.length : cancelledAt === undefined ? 0 : items.length >> 1;
      const unanswered = { type: cancelledAt === undefined ? "expired" : "canceled" } as const;
      batch.endedAt = now;
      batch.items = items.map((item, n) => ({ ...item, result: (n < answered && item.result) || unanswered }));
      for (const item of batch.items) if (item.result?.type === "succeeded") item.bill();
    }
  }

  /** For a request whose key and version are in order. */
  async fetch(request: Request, json: unknown): Promise<Response> {
    const { method, url } = request;
    const isCreation = method === "POST" && new URL(url).pathname === BATCHES_PATH;
    const always = [...Object.keys(ERROR_FAULTS), "lost-request", "lost-reply", "error-after-acting"] as BatchFault[];
    const special: BatchFault[] = isCreation ? ["stall"] : url.endsWith("/results") ? ["cut-results"] : [];
    const fault = this.faults.take(request, [...always, ...special]);
    if (fault && fault in ERROR_FAULTS) return errorResponse(ERROR_FAULTS[fault as keyof typeof ERROR_FAULTS]);
    if (fault === "lost-request") throw connectionLost();
    this.advance();
    const response = isCreation ? await this.#create(request, json, fault) : this.#route(request, fault);
    if (fault === "lost-reply") throw connectionLost();
    return fault === "error-after-acting" ? errorResponse(ERROR_FAULTS["server-error"]) : response;
  }

  async #create({ headers }: Request, json: unknown, fault?: BatchFault): Promise<Response> {
    const { data, error } = creation.safeParse(json);
    if (error) return refuse(400, z.prettifyError(error));
    const { now, onAnswered } = this.#options;
    const items: Item[] = [];
    const answers = data.requests.map(async ({ custom_id, params }) => {
      const work = this.#options.work(params as unknown as MessageCreateParams, headers);
      const item: Item = { customId: custom_id, params, bill: () => work.bill() };
      items.push(item);
      item.result = await work.result;
    });
    const createdAt = now().getTime();
    const readyAt = fault === "stall" ? Number.POSITIVE_INFINITY : createdAt + this.takesMs();
    const batch = { id: newId("msgbatch"), headers, items, createdAt, readyAt };
    const confirmation = described(batch);
    this.all.push(batch);
    if (onAnswered) void Promise.all(answers).then(onAnswered);
    else await Promise.all(answers);
    return Response.json(confirmation);
  }

  #route({ method, url }: Request, fault?: BatchFault): Response {
    const { pathname, searchParams } = new URL(url);
    const [, id, action = ""] = pathname.slice(BATCHES_PATH.length).split("/");
    if (method === "GET" && id === undefined) return this.#list(searchParams);
    const batch = this.all.find((one) => one.id === id && !one.deleted);
    if (!batch) return refuse(404, `No batch ${id}`);
    const hasEnded = batch.endedAt !== undefined;
    switch (`${method} ${action}`) {
      case "GET ":
        return Response.json(described(batch));
      case "GET results":
        return hasEnded ? resultsOf(batch, fault === "cut-results") : refuse(400, "The batch has not ended.");
      case "POST cancel":
        if (hasEnded) return refuse(400, "The batch has ended.");
        batch.cancelledAt ??= this.#options.now().getTime();
        return Response.json(described(batch));
      case "DELETE ":
        if (!hasEnded) return refuse(400, "Only a batch that has ended can be deleted.");
        batch.deleted = true;
        return Response.json({ id, type: "message_batch_deleted" });
      default:
        return refuse(404, "Not found");
    }
  }

  #list(query: URLSearchParams): Response {
    const { data: page, error } = paging.safeParse(Object.fromEntries(query));
    if (error) return refuse(400, z.prettifyError(error));
    const newestFirst = this.all.toReversed();
    const rest = newestFirst.slice(newestFirst.findIndex(({ id }) => id === page.after_id) + 1);
    const kept = rest.filter(({ deleted }) => !deleted);
    const data = kept.slice(0, page.limit).map(described);
    const ends = { first_id: data[0]?.id ?? null, last_id: data.at(-1)?.id ?? null };
    return Response.json({ data, has_more: kept.length > data.length, ...ends });
  }
}

/** The results are in no particular order, so here they come backwards. */
function resultsOf({ items }: KeptBatch, isCut: boolean): Response {
  const lines = items
    .toReversed()
    .map(({ customId, result }) => `${JSON.stringify({ custom_id: customId, result })}\n`);
  const text = lines.join("");
  return new Response(isCut ? text.slice(0, text.length >> 1) : text, {
    headers: { "content-type": "application/x-jsonl" },
  });
}
