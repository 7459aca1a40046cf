import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { parse, stringify } from "yaml";
import { turnOf } from "../../local/rehearsal/chat.ts";
import { calling, callsOf, saying } from "../../local/rehearsal/conversation.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { PAPERS, pdfOf } from "../editorial/papers.ts";
import { openTestDesk, type TestDesk, until } from "../support/desk.ts";

/** A desk on which neither the news run nor the publisher starts. */
export async function openQuietDesk() {
  const desk = await openTestDesk({ publisher: false });
  await desk.call("switch_off", { name: "content-engine" });
  return desk;
}

/** Like `until`, for what needs no sandbox and so takes moments. */
export function soon<T>(condition: () => T, message = String(condition)): Promise<NonNullable<Awaited<T>>> {
  const met = async () => (await condition()) || Promise.reject(new Error(`gave up waiting for ${message}`));
  return vi.waitFor(met, { timeout: 40_000, interval: 20 }) as Promise<NonNullable<Awaited<T>>>;
}

/** Meanwhile every batch with such a write is lost, as it is when its process dies. */
export async function failingWrites(desk: TestDesk, write: string, meanwhile: () => Promise<unknown>) {
  await desk.sql(`create trigger crash before ${write} begin select raise(abort, 'a sample crash'); end`);
  await meanwhile().finally(() => desk.sql("drop trigger crash"));
  await soon(() => desk.logged.length > 0);
  expect(desk.logged.splice(0).join()).toContain("a sample crash");
}

/** Checks that the model took every request and the Worker logged nothing, and puts the rehearsal back. */
export function expectNoFault(desk: TestDesk) {
  desk.outside.model.answerWith(rehearse);
  expect(desk.outside.model.calls.filter(({ status }) => status === 400)).toEqual([]);
  expect(desk.logged).toEqual([]);
}

export async function upload(desk: TestDesk, name: string, content: string | Uint8Array) {
  await writeFile(join(desk.dir, "upload"), content);
  return { ...(await desk.client(false).upload(join(desk.dir, "upload"))), name };
}

export async function addPaper(desk: TestDesk, name: keyof typeof PAPERS = "towels.pdf"): Promise<string> {
  const { items } = await desk.call("source_add", { file: await upload(desk, name, pdfOf(PAPERS[name])) });
  return items[0].id;
}

export function configure(desk: TestDesk, sections: object) {
  return desk.edit("settings.yaml", (body) => stringify({ ...parse(body), ...sections }));
}

/** A conversation of the local person. */
export async function openChat(desk: TestDesk, kind = "desk") {
  const { id } = await desk.person("chat_open", { kind });
  const show = () => desk.person("chat_show", { id });
  const send = (text: string, key?: string) => desk.person("chat_send", { id, text, key });
  const texts = async (author?: string): Promise<string[]> =>
    (await show()).items.flatMap((one: any) => (!author || one.author === author ? one.text : []));
  const answered = () => until(async () => (await show()).unanswered === 0);
  /** Sends a message, waits until nothing is unanswered, and gives the last that was said. */
  async function ask(text: string) {
    await send(text);
    await answered();
    return (await texts()).at(-1) as string;
  }
  return { id, show, send, texts, answered, ask };
}

/** A model that repeats what it was told. */
export const echo = (request: any) => saying(`Heard: ${turnOf(request).text}`);

/** A model that makes these calls at once in each turn, and then ends it. */
export function callingOnce(...calls: [string, unknown][]) {
  const names = calls.map(([name]) => name);
  return (request: any) => (callsOf(turnOf(request).turn, ...names).length > 0 ? saying("Done.") : calling(...calls));
}

/** What the tools answered in the last request to the model. */
export function lastResults(desk: TestDesk): any[] {
  const content = desk.outside.model.calls.at(-1)?.request.messages.at(-1)?.content as any[];
  return content.map((block: any) => JSON.parse(block.content));
}
