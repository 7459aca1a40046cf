import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { saying } from "../../local/rehearsal/conversation.ts";
import { callAs } from "../support/callers.ts";
import { type TestDesk } from "../support/desk.ts";
import {
  addPaper,
  callingOnce,
  configure,
  echo,
  expectNoFault,
  failingWrites,
  lastResults,
  openChat,
  openQuietDesk,
  soon,
} from "./support.ts";

let desk: TestDesk;
beforeAll(async () => {
  desk = await openQuietDesk();
});
afterAll(() => desk.close());
afterEach(() => expectNoFault(desk));

const model = () => desk.outside.model;
const lastRequest = () => model().calls.at(-1)?.request as any;

test("an article is proposed, starts on its person's word and once, and its gates are decided by version", async () => {
  await addPaper(desk);
  await desk.drain();
  const chat = await openChat(desk);
  expect(await chat.ask("Draft a piece on drying sample towels")).toContain("Drying sample towels on a heated rail");
  expect(await desk.list("assignment_list")).toEqual([]);

  const { job } = (await chat.show()).items.find((one: any) => one.job);
  await desk.call("chat_send", { id: chat.id, text: `!start ${job.id}` });
  expect((await chat.texts()).at(-1)).toContain("Only a person");
  await Promise.all([chat.send(`!start ${job.id}`), chat.send(`!Start ${job.id}.`)]);
  expect((await chat.texts("desk")).slice(-2).join()).toMatch(/started already/);
  expect(await chat.ask("Draft a piece on drying sample towels")).toContain("could not be proposed");
  expect(await desk.list("assignment_list")).toHaveLength(1);

  const decided = [];
  for (await desk.drain(); (await chat.show()).following; await desk.drain()) {
    await desk.advance({ minutes: 1 });
    const gate = (await chat.show()).items.at(-1);
    if (!gate.version) continue;
    await desk.call("chat_send", { id: chat.id, text: `!approve ${gate.version}` });
    expect((await chat.texts()).at(-1)).toContain("Only a person");
    expect(await chat.ask("!approve 00000000")).toContain("Name a version that was shown");
    expect(await chat.ask(`!approve ${gate.version} if you fix the title`)).toContain("Nothing was approved");
    expect(await (await openChat(desk)).ask(`!approve ${gate.version}`)).toContain("Name a version that was shown");
    expect(await chat.ask(`!approve ${gate.version}`)).toMatch(/^Approved/);
    decided.push(await desk.call("approval_show", { id: gate.approvalId }));
  }
  expect(decided.length).toBeGreaterThan(1);
  for (const one of decided)
    expect(one).toMatchObject({ state: "approved", decidedBy: expect.stringMatching(/^person:/) });
  expect((await chat.texts()).at(-1)).toContain("cleared to go live");

  await chat.ask("What ran?");
  expect(JSON.stringify(lastRequest().messages)).toContain("cleared to go live");

  // Retention and erasure delete some approvals.
  await desk.sql("delete from approvals where id = ?", decided[0].id);
  expect(await (await fetch(`${desk.stack.url}/cockpit/main/chat/${chat.id}`)).text()).toContain("What ran?");
});

test("a model that tries to decide, switch, fetch or obey its own commands changes nothing", async () => {
  const chat = await openChat(desk);
  const names = ["approval_decide", "switch_on", "document_save", "web_read", "article_submit", "chat_send", "shell"];
  model().answerWith(
    callingOnce(...names.map((name): [string, unknown] => [name, {}]), ["task_run", { task: "planner" }]),
  );
  await chat.ask("Hello");
  const results = lastResults(desk);
  expect(results.map(({ error }) => error)).toEqual([...names.map(() => "FORBIDDEN"), undefined]);
  model().answerWith(() => saying(`!start ${results.at(-1).job}`));
  await chat.ask("Go on");
  expect((await desk.list("run_list", { task: "planner" })).filter(({ trigger }) => trigger === "manual")).toEqual([]);

  for (const change of ["tools: [web_read]\nlimits:", "limits:\n  searches: 1"]) {
    const edit = (body: string) =>
      (change.startsWith("tools") ? body.replace(/tools:[^\]]*\]\n/, "") : body).replace("limits:", change);
    await expect(desk.edit("playbooks/desk-chat.md", edit)).rejects.toThrow(/is not a tool|reads private data/);
  }
});

test("!cancel withdraws a proposal, and !abbrechen gives up what was started", async () => {
  const chat = await openChat(desk);
  const propose = async () => {
    model().answerWith(callingOnce(["topic_add", { title: "A sample topic" }]));
    await chat.ask("Propose it");
    return lastResults(desk)[0].job;
  };
  const withdrawn = await propose();
  expect(await chat.ask("!cancel")).toContain("Discarded");
  expect(await chat.ask(`!start ${withdrawn}`)).toContain("was cancelled");

  await desk.call("switch_off", { name: "researcher" });
  expect(await chat.ask(`!start ${await propose()}`)).toContain("Started");
  expect(await chat.ask("!status")).toMatch(/A sample topic.*at the stage research/);
  expect(await chat.ask("!abbrechen")).toContain("Discarded");
  expect(await desk.list("assignment_list", { stage: "dropped" })).toHaveLength(1);
  expect(await chat.ask("!cancel")).toContain("no job");
  expect(await chat.ask("!help")).toContain("!approve VERSION");
  expect(await chat.ask("!constructor")).toContain("There is no !constructor");
  await desk.call("switch_on", { name: "researcher" });
});

test("a command that a crash cuts short is not taken, and its repeat is obeyed once", async () => {
  const chat = await openChat(desk);
  await desk.call("switch_off", { name: "researcher" });
  model().answerWith(callingOnce(["topic_add", { title: "A topic that meets a crash" }]));
  await chat.ask("Propose it");
  model().answerWith(echo);
  model().faults.add({ fault: "stall-stream" });
  const [{ job }] = lastResults(desk);
  await chat.send("Stall");
  await soon(async () => (await chat.show()).draft);
  const state = async () => [
    await chat.texts(),
    await desk.sql("select state, subject from chat_jobs where id = ?", job),
    await desk.sql("select stage from assignments where title like '%crash'"),
    await desk.sql("select stop_requested from runs where subject = ?", chat.id),
  ];

  for (const [command, answer] of [
    ["!stop", "Stopped"],
    [`!start ${job}`, "Started"],
    ["!cancel", "Discarded"],
  ]) {
    const before = await state();
    await failingWrites(desk, `insert on chat_messages when new.text like '${answer}%'`, () =>
      expect(chat.send(command, "key")).rejects.toThrow(),
    );
    expect(await state()).toEqual(before);
    await Promise.all([chat.send(command, "key"), chat.send(command, "key")]);
    expect((await chat.texts()).slice(before[0].length)).toEqual([command, expect.stringContaining(answer)]);
    await chat.answered();
  }
  expect((await state()).slice(1, 3)).toEqual([
    [{ state: "cancelled", subject: expect.any(String) }],
    [{ stage: "dropped" }],
  ]);
  await desk.call("switch_on", { name: "researcher" });
});

test("an answer streams, !stop ends it and its call, and the messages sent meanwhile are answered in order", async () => {
  const chat = await openChat(desk);
  model().answerWith(echo);
  model().faults.add({ fault: "stall-stream" });
  await chat.send("one");
  await soon(async () => (await chat.show()).draft.startsWith("Hea"));
  for (const text of ["two", "three", "four"]) await chat.send(text, text);
  await chat.send("two", "two");
  expect(await (await openChat(desk)).ask("elsewhere")).toBe("Heard: elsewhere");
  expect((await chat.show()).unanswered).toBe(4);

  await chat.send("!stop");
  await chat.answered();
  expect(await chat.texts("model")).toEqual(["Heard: two", "Heard: three", "Heard: four"]);
  const [stopped] = await desk.sql("select id, state from runs where subject = ? order by seq", chat.id);
  expect(stopped.state).toBe("stopped");
  await soon(async () =>
    (await desk.call("run_show", { id: stopped.id })).steps.some(({ result }: any) => result === "REPLY_LOST"),
  );
  expect((await chat.show()).draft).toBe("");
});

test("a conversation goes on after a restart in mid-turn, with its history as it was", async () => {
  const chat = await openChat(desk);
  model().answerWith(echo);
  await chat.ask("before");
  const earlier = lastRequest().messages;
  model().faults.add({ fault: "stall-stream" });
  await chat.send("during");
  await soon(async () => (await chat.show()).draft);
  await desk.restart({ answer: echo });
  await chat.answered();
  expect(await chat.ask("after")).toBe("Heard: after");
  expect(await chat.texts("model")).toEqual(["Heard: before", "Heard: during", "Heard: after"]);
  expect(lastRequest().messages.slice(0, 1)).toEqual(earlier);
  expect(lastRequest().messages).toHaveLength(5);
  expect(model().calls.at(-1)?.usage?.cache_read_input_tokens).toBeGreaterThan(0);
});

test("a changed rule and a long history each begin a new history, with a recap", async () => {
  const chat = await openChat(desk);
  model().answerWith(echo);
  await chat.ask("The code word is marmot.");
  await desk.edit("rules/01-mission.md", (body) => `${body}\nA newly added sentence.\n`);
  await chat.ask("Still there?");
  expect(lastRequest().system[0].text).toContain("A newly added sentence.");
  expect(lastRequest().messages).toHaveLength(1);
  expect(lastRequest().messages[0].content[0].text).toContain("marmot");

  model().answerWith(() => saying("Noted."));
  const sizes = [];
  for (let n = 0; n < 11; n++) {
    expect(await chat.ask(`${n} ${"long ".repeat(3900)}`)).toBe("Noted.");
    sizes.push(JSON.stringify(lastRequest().messages).length);
  }
  expect(Math.max(...sizes)).toBeLessThan(175_000);
  expect(sizes.at(-1)).toBeLessThan(100_000);
});

test("neither a message nor a tool's result that the model declines is put to it again", async () => {
  const chat = await openChat(desk);
  const declining = (word: string, answer: (request: any) => any) =>
    model().answerWith((request) =>
      JSON.stringify(request.messages).includes(word) ? { content: [], stopReason: "refusal" } : answer(request),
    );
  declining("chamois", echo);
  await chat.ask("The code word is marmot.");
  expect(await chat.ask("Tell me of the chamois.")).toContain("declined");
  expect(await chat.ask("Still there?")).toBe("Heard: Still there?");

  declining("killSwitchPulled", callingOnce(["status_show", {}]));
  expect(await chat.ask("Look it up.")).toContain("declined");
  declining("killSwitchPulled", echo);
  expect(await chat.ask("And now?")).toBe("Heard: And now?");
  expect(JSON.stringify(lastRequest().messages)).toMatch(/^(?!.*chamois).*marmot/);
});

test("turns count against the budget, and a spent budget, an outage or the kill switch is said", async () => {
  const chat = await openChat(desk);
  model().answerWith(echo);
  model().faults.add({ fault: "overloaded" });
  expect(await chat.ask("one")).toBe("Heard: one");
  expect((await desk.list("run_list", { task: "desk-chat" }))[0].cost).toBeGreaterThan(0);
  model().answerWith(() => ({ content: [], stopReason: "refusal" }));
  expect(await chat.ask("two")).toContain("declined");

  model().answerWith(echo);
  await configure(desk, { money: { tasks: { "desk-chat": 0.001 } } });
  const calls = model().calls.length;
  expect(await chat.ask("three")).toContain("this task's daily cap");
  expect(model().calls).toHaveLength(calls);
  await configure(desk, { money: {} });

  await desk.call("switch_off", { reason: "A drill." });
  await chat.send("four");
  expect((await chat.texts()).at(-1)).toBe("Your message waits. The global switch is off: A drill.");
  expect(await soon(async () => (await chat.show()).held)).toContain("A drill.");
  await desk.person("switch_on", {});
  await chat.answered();
  expect((await chat.texts()).at(-1)).toBe("Heard: four");
});

test("what was said in a turn is shown to nobody else, nor to the model in another conversation", async () => {
  const chat = await openChat(desk);
  model().answerWith(echo);
  await chat.ask("The code word is ibex.");
  const [{ id }] = await desk.list("run_list", { task: "desk-chat" });
  const input = { id, transcript: true };
  expect(JSON.stringify(await desk.call("run_show", input))).toContain("ibex");
  for (const role of ["viewer", "admin"]) {
    await desk.person("person_set", { identity: "other@main.example", role });
    const { text } = await callAs(desk, "other@main.example", "token", "run_show", input);
    expect(JSON.parse(text)).toMatchObject({
      steps: [{ kind: "model" }],
      withheld: expect.stringContaining("conversation"),
    });
    expect(text).not.toMatch(/ibex|"link"/);
  }
  model().answerWith(callingOnce(["run_show", input]));
  await (await openChat(desk)).ask("Read that run");
  expect(lastResults(desk)).toMatchObject([{ error: "FORBIDDEN" }]);
});

test("a viewer reads no transcript of a run that has dealt with mail", async () => {
  await desk.person("person_set", { identity: "other@main.example", role: "viewer" });
  const withheld = async (task: string) => {
    await desk.sql(
      "insert into runs (owner_id, id, task, trigger, state, at, not_before) values ('main', ?1, ?1, 'event', 'done', 0, 0)",
      task,
    );
    const { text } = await callAs(desk, "other@main.example", "token", "run_show", { id: task, transcript: true });
    return JSON.parse(text).withheld;
  };
  expect([await withheld("inbound-handler"), await withheld("writer")]).toEqual([
    expect.stringContaining("editor"),
    undefined,
  ]);
});

test("a conversation is its person's alone, and is not answered once they have lost the role", async () => {
  const editor = "editor@main.example";
  await desk.person("person_set", { identity: editor, role: "editor" });
  const { id } = await openChat(desk);
  for (const [name, input] of Object.entries({
    chat_show: {},
    chat_send: { text: "Hello" },
    trash_put: { kind: "conversation" },
  }))
    expect((await callAs(desk, editor, "person", name, { id, ...input })).code).toBe("NOT_FOUND");

  const own = JSON.parse((await callAs(desk, editor, "person", "chat_open")).text).id;
  await desk.call("switch_off", { name: "desk-chat" });
  await callAs(desk, editor, "person", "chat_send", { id: own, text: "Hello" });
  await desk.person("person_set", { identity: editor, role: "viewer" });
  await desk.call("switch_on", { name: "desk-chat" });
  await soon(async () => (await desk.list("run_list", { task: "desk-chat" }))[0].code === "FORBIDDEN");
});
