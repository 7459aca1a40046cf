import type { IncomingHttpHeaders } from "node:http";
import { GATEWAY_HOST } from "../../core/base/boxes.ts";

// A session has a sixteenth of a core. Starting `fetch` would double its time and memory, and so would `import` of this module.
const { request } = process.getBuiltinModule("node:http");

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

/** Sends JSON or bytes to the gateway and reads the reply to its end. Rejects if the connection is lost. */
export type Post = (path: string, body: object) => Promise<Reply>;

export function postWith(token: string): Post {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return (path, body) =>
    new Promise((resolve, reject) => {
      request({ host: GATEWAY_HOST, path, method: "POST", headers }, (reply) => {
        const whole = (pieces: string[]) => ({
          status: reply.statusCode ?? 0,
          headers: reply.headers,
          text: pieces.join(""),
        });
        reply.setEncoding("utf8").toArray().then(whole).then(resolve, reject);
      })
        .on("error", reject)
        .end(body instanceof Uint8Array ? body : JSON.stringify(body));
    });
}
