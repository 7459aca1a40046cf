import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/base/refusal.ts";
import { ending } from "../../core/runs/session/endings.ts";
import { runSession } from "../../core/runs/session/tool-loop.ts";
import type { SessionJob, SessionResult } from "../../core/runs/session-job.ts";
import { writeWhole } from "../write-whole.ts";
import { connectGateway } from "./gateway-client.ts";
import { postWith } from "./post.ts";

async function main(): Promise<SessionResult> {
  const token = process.env.RUN_TOKEN;
  if (!token) throw new Error("RUN_TOKEN is not set");
  const job: SessionJob = JSON.parse(await readFile("job.json", "utf8"));
  return runSession(job, connectGateway(postWith(token), sleep));
}

const result = await main().catch((error: unknown) => ending("SESSION_FAILED", messageOf(error)));
await writeWhole("result.json", JSON.stringify(result));
