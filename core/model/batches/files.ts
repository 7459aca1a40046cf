import type { BatchCreateParams } from "@anthropic-ai/sdk/resources/messages/batches";
import type { Context } from "../../base/context.ts";
import type { Called } from "../call.ts";

export type BatchRequest = BatchCreateParams.Request;
/** By the key of the ask. One that expired or was cancelled has none. */
export type Replies = Record<string, Called>;

export const BATCH_FOLDER = "batches";
export const requestsKey = (batch: string): string => `${BATCH_FOLDER}/${batch}/requests.json`;
export const repliesKey = (batch: string): string => `${BATCH_FOLDER}/${batch}/replies.json`;
export const filesOf = (batch: string): string[] => [requestsKey(batch), repliesKey(batch)];

/** Undefined after an erasure. */
export async function requestsOf(ctx: Context, batch: string): Promise<BatchRequest[] | undefined> {
  return (await ctx.files.get(requestsKey(batch)))?.json<BatchRequest[]>();
}

export async function repliesOf(ctx: Context, batch: string): Promise<Replies> {
  return (await (await ctx.files.get(repliesKey(batch)))?.json<Replies>()) ?? {};
}
