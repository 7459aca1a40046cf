import { stringify } from "yaml";
import { calling, callsOf, finishing } from "../../local/rehearsal/conversation.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { type TestDesk, until } from "./desk.ts";

/** A playbook that always has work. */
export function playbook(front = {}) {
  return `---\n${stringify({ summary: "A test.", work: "always", model: "claude-sonnet-5-6", ...front })}---\nDo as you are told.\n`;
}

/** Starts a task whose model does not answer until it is released, and gives the sandbox's own view of the gateway. */
export async function holdSession(desk: TestDesk, task: string) {
  const release = Promise.withResolvers<void>();
  const before = desk.outside.model.calls.length;
  desk.outside.model.answerWith(() => release.promise.then(() => finishing("done", "Released.")));
  const { run: id } = await desk.call("task_run", { task });
  await until(() => desk.outside.model.calls.length > before);
  const [{ lease }] = await desk.sql("select lease from runs where id = ?", id);
  return {
    id,
    release: release.resolve,
    show: () => desk.call("run_show", { id }),
    send: (path: string, body: unknown, token = `main.${lease}`) => gateway(desk, token, path, JSON.stringify(body)),
  };
}

export async function gateway(desk: TestDesk, token: string, path: string, body?: string) {
  const init = { method: body ? "POST" : "GET", headers: { authorization: `Bearer ${token}` }, body };
  const response = await fetch(desk.stack.runtime.gatewayUrl + path, init);
  return { status: response.status, text: await response.text() };
}

/** Has a task's model make these calls, one a turn, and gives what each answered. */
export async function runCalls(desk: TestDesk, task: string, ...calls: [string, unknown][]) {
  const names = calls.map(([name]) => name);
  desk.outside.model.answerWith((request) => {
    if (!request.tools) return rehearse(request);
    const next = calls[callsOf(request, ...names).length];
    return next ? calling(next) : finishing("done", "Done.");
  });
  const { steps } = await desk.run(task);
  const tools = steps.filter(({ kind, name }) => kind === "tool" && name !== "finish");
  return tools.map(({ said }) => JSON.parse(JSON.parse(said).content));
}
