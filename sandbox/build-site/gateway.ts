import { messageOf } from "../../core/base/refusal.ts";
import type { Post } from "../session/post.ts";

const WAITS_MS = [1000, 2000, 4000, 8000, 16_000];

/** Calls one of the gateway's routes for a build, and gives its result. `waits` are the pauses before it is tried again. */
export type Call = <Result>(path: string, body: object, waits?: number[]) => Promise<Result>;

/** The gateway or Pages has failed, so no page is to blame. */
export class CallFailed extends Error {}

/** Every one of these calls can be repeated without harm. */
export function callsWith(post: Post, sleep: (ms: number) => Promise<unknown>): Call {
  return async function call<Result>(path: string, body: object, waits = WAITS_MS): Promise<Result> {
    const { status, text } = await post(`/pages/${path}`, body).catch((error: unknown) => ({
      status: 0,
      text: messageOf(error),
    }));
    if (status === 200) return JSON.parse(text).result;
    const [wait, ...later] = waits;
    const mayPass = status === 0 || status === 429 || status >= 500;
    if (!mayPass || wait === undefined)
      throw new CallFailed(`${path} ${status ? `answered ${status}` : "got no answer"}: ${text}`);
    await sleep(wait);
    return call(path, body, later);
  };
}
