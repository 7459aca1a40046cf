import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE } from "../../core/base/time.ts";
import type { showChat } from "../../core/chat/operations.ts";
import type { checkLinks, draftTestArticle } from "../../core/checkup/test-article.ts";
import type { sendTestMail } from "../../core/checkup/test-mail.ts";
import type { showArticle } from "../../core/editorial/operations.ts";
import type { listApprovals, showApproval } from "../../core/governance/approvals/operations.ts";
import type { showStatus } from "../../core/runs/operations/status.ts";
import type { Client, ResultOf } from "../client.ts";
import type { ShownRun } from "../follow.ts";
import { CommandError } from "../output.ts";
import { type Check, judged, skipped } from "./check.ts";

export interface Proving {
  client: Client;
  /** Sees to it that a person decides this approval, or learns where to. */
  needsPerson(approval: { id: string; title: string }): Promise<void>;
  /** The status with which the site answers a reader. */
  statusAt(url: string): Promise<number>;
}

const POLL_MS = 500;
const PATIENCE_MINUTES = 15;

function expect(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new CommandError(otherwise);
}

async function until<Found>(what: string, look: () => Promise<Found | false | undefined>): Promise<Found> {
  for (const end = Date.now() + PATIENCE_MINUTES * MINUTE; Date.now() < end; await sleep(POLL_MS)) {
    const found = await look();
    if (found) return found;
  }
  throw new CommandError(`Gave up waiting for ${what} after ${PATIENCE_MINUTES} minutes. See: nightdesk runs`);
}

async function approved({ client, needsPerson }: Proving, kind: string): Promise<void> {
  const [approval] = (await client.call<ResultOf<typeof listApprovals>>("approval_list", { kind })).items;
  if (!approval) return;
  await needsPerson(approval);
  const { state } = await until("a person", async () => {
    const shown = await client.call<ResultOf<typeof showApproval>>("approval_show", { id: approval.id });
    return shown.decidedAt !== null && shown;
  });
  expect(state === "approved", `"${approval.title}" was ${state}.`);
}

async function runTask({ client }: Proving, task: string): Promise<string> {
  const { run: id } = await client.call<{ run: string }>("task_run", { task });
  const { state, summary, cost } = await until(task, async () => {
    const run = await client.call<ShownRun>("run_show", { id });
    return run.state !== "running" && (run.state !== "queued" || run.code !== null) && run;
  });
  expect(state === "done", `${summary} See: nightdesk run show ${id}`);
  return cost > 0 ? `${summary} It cost ${cost.toFixed(4)}.` : `${summary}`;
}

async function started(proving: Proving): Promise<string> {
  await approved(proving, "start");
  const { killSwitchPulled, rehearsal } = await proving.client.call<ResultOf<typeof showStatus>>("status_show");
  expect(!killSwitchPulled, "The kill switch is pulled, so nothing can be tried. When you are ready: nightdesk resume");
  return rehearsal ? "This is a REHEARSAL: stand-ins answer for the model and every service." : "The site is running.";
}

async function mcp({ client }: Proving): Promise<string> {
  const { tools } = await client.mcp<{ tools: unknown[] }>("tools/list");
  const call = await client.mcp<{ structuredContent?: { owner?: string } }>("tools/call", {
    name: "status_show",
    arguments: {},
  });
  expect(call.structuredContent?.owner, "The tool status_show gave no status. The Worker's log has the cause.");
  return `It lists ${tools.length} tools, and answers a call.`;
}

async function lessons({ client }: Proving): Promise<string> {
  const [newest] = (await client.call<{ items: { text: string }[] }>("learning_list", { limit: 1 })).items;
  const query = newest?.text.slice(0, 200) ?? "test";
  const { items } = await client.call<{ items: { text: string }[] }>("learning_find", { query });
  if (!newest) return "The search answers. No lesson has been accepted yet.";
  expect(
    items.some(({ text }) => text === newest.text),
    "The search does not find the newest lesson by its own words.",
  );
  return "The search finds the newest lesson.";
}

async function links({ client }: Proving): Promise<string> {
  const { live, dead } = await client.call<ResultOf<typeof checkLinks>>("checkup_links");
  expect(live.length === 0, `A link to the front page is refused: ${live.join(", ")}.`);
  expect(dead.includes("DEAD_LINK"), "A link to a page that does not exist is let through.");
  return "A live link passes, and a dead one is refused.";
}

async function chat({ client }: Proving): Promise<string> {
  const { id } = await client.call<{ id: string }>("chat_open");
  await client.call("chat_send", { id, text: "This is nightdesk verify. In one sentence: what is the status?" });
  const reply = await until("the chat", async () => {
    const { items } = await client.call<ResultOf<typeof showChat>>("chat_show", { id });
    return items.find(({ author }) => author !== "person");
  });
  expect(reply.author === "model", reply.text);
  return "The desk chat answered.";
}

async function mail({ client }: Proving): Promise<string> {
  const key = randomUUID();
  const { state, reason } = await until("the mail", async () => {
    const sent = await client.call<ResultOf<typeof sendTestMail>>("checkup_mail", { key });
    return sent.state !== "attempting" && (sent.state !== "pending" || sent.reason !== null) && sent;
  });
  expect(state === "done", `The mail is ${state}: ${reason}`);
  return "The transport took a mail to the operator. See that it arrives.";
}

async function article(proving: Proving): Promise<string> {
  const { client, statusAt } = proving;
  const { id, url } = await client.call<ResultOf<typeof draftTestArticle>>("checkup_article");
  const published = (state: string) =>
    until("the site to change", async () => {
      const shown = await client.call<ResultOf<typeof showArticle>>("article_show", { id });
      expect(!shown.publishing, `${shown.publishing} See: nightdesk release list`);
      if (shown.state !== state) return false;
      // Only the plain address shows what a cache still gives readers.
      if (state !== "live") return [404, 410].includes(await statusAt(url));
      return (await statusAt(`${url}?at=${Date.now()}`)) === 200;
    });
  await approved(proving, "test-article");
  try {
    await published("live");
  } finally {
    await runTask(proving, "check-cleanup");
  }
  await published("draft");
  return `${url} went from draft to live and back.`;
}

const PROOFS: Record<string, (proving: Proving) => Promise<string>> = {
  sandbox: (proving) => runTask(proving, "check-sandbox"),
  model: (proving) => runTask(proving, "check-models"),
  mcp,
  lessons,
  links,
  chat,
  mail,
  article,
};

export const PROOF_NAMES = Object.keys(PROOFS);

async function attempt(name: string, proof: Promise<string>): Promise<Check> {
  try {
    return judged(name, [], await proof);
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    return error.code === "MAIL_OFF" ? skipped(name, error.message) : judged(name, [error.message], "");
  }
}

/** Tries each part of a deployment for real. */
export async function* verify(proving: Proving, only: string[] = PROOF_NAMES): AsyncGenerator<Check> {
  const start = await attempt("start", started(proving));
  yield start;
  if (start.state === "failed") return;
  for (const [name, proof] of Object.entries(PROOFS))
    if (only.includes(name)) yield await attempt(name, proof(proving));
}
