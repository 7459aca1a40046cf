import { messageOf } from "../../core/base/refusal.ts";
import { PATIENCE, type Patience, retryDelay } from "../../core/base/retry.ts";
import type { Post } from "../session/post.ts";

/** Calls one of the gateway's routes for a build, and gives its result. */
export type Call = <Result>(path: string, body: object, patience?: Patience) => Promise<Result>;

/** For a call without which the next build is only slower. */
export const ONCE: Patience = { delays: [] };

/** The gateway or Pages has failed, so no page is to blame. */
export class CallFailed extends Error {}

/** Every one of these calls can be repeated without harm. */
export function callsWith(post: Post, sleep: (ms: number) => Promise<unknown>): Call {
  return async function call<Result>(
    path: string,
    body: object,
    patience: Patience = PATIENCE.upload,
    failures = 1,
  ): Promise<Result> {
    const { status, text } = await post(`/pages/${path}`, body).catch((error: unknown) => ({
      status: 0,
      text: messageOf(error),
    }));
    if (status === 200) return JSON.parse(text).result;
    const wait = retryDelay(patience, { failures, key: path });
    const mayPass = status === 0 || status === 429 || status >= 500;
    if (!mayPass || wait === undefined)
      throw new CallFailed(`${path} ${status ? `answered ${status}` : "got no answer"}: ${text}`);
    await sleep(wait);
    return call(path, body, patience, failures + 1);
  };
}
