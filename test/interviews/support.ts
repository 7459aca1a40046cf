import { readdirSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect } from "vitest";
import { ROOT } from "../support/desk.ts";
import type { MailDesk } from "../support/mail.ts";

/** Mail of every kind may go at any hour, so that a test moves the clock only where it means to. */
const allDay = { from: "00:00", to: "23:59", workingDaysOnly: false };
export const OPEN_WINDOWS = { mail: { windows: { outreach: allDay, replies: allDay, interviews: allDay } } };

/** Leaves the other shipped playbooks out, so that days can pass without their runs. */
export const onlyPlaybooks = (...names: string[]) =>
  Object.fromEntries(
    readdirSync(join(ROOT, "playbooks"))
      .filter((file) => !names.includes(file.replace(".md", "")))
      .map((file) => [`playbooks/${file}`, null]),
  );

export const INTERVIEW_PLAYBOOKS = onlyPlaybooks(
  "outreach-sender",
  "inbound-handler",
  "feature-pipeline",
  "interview-researcher",
  "fact-checker",
  "illustrator",
);

export const wordFile = (body: string) =>
  Buffer.from(
    zipSync({ "word/document.xml": strToU8(`<w:document xmlns:w="w"><w:body>${body}</w:body></w:document>`) }),
  );

export const paragraph = (text: string) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;

export const lastMail = (desk: MailDesk, address: string) => desk.mailbox.to(address).at(-1)!;

/** The path of the personal link in their latest mail that has one. */
export const linkOf = (desk: MailDesk, address: string) =>
  desk.mailbox
    .to(address)
    .flatMap(({ text }) => /\/interview\/\S+/.exec(text) ?? [])
    .at(-1)!;

/** Opens a person's page. `send` posts its form as it was shown. */
export async function openPage(desk: MailDesk, path: string) {
  const response = await fetch(desk.stack.url + path);
  const html = await response.text();
  const hash = /name="hash" value="(\w+)"/.exec(html)?.[1] ?? "";
  async function send(fields: Record<string, string | Blob>) {
    const body = new FormData();
    for (const [name, value] of Object.entries({ hash, ...fields })) body.set(name, value);
    const answer = await fetch(desk.stack.url + path, { method: "POST", body, redirect: "manual" });
    await desk.drain();
    return { status: answer.status, html: await answer.text() };
  }
  return { status: response.status, html, send };
}

export const SITE = "https://bakery.example/";
export const HOME =
  "<p>Our sourdough starter has been alive since the bakery opened. We deliver everything with a cargo bicycle.</p>";

/** Starts an interview of one question with a new contact. The stand-in web must have `HOME` at `SITE`. */
export async function startInterview(desk: MailDesk, email: string, more = {}): Promise<string> {
  await desk.addContact(email, { website: SITE });
  const { id } = await desk.call("interview_start", { email, questions: 1, ...more });
  await desk.drain();
  return id;
}

/** Confirms by the latest link, which must be one that does. */
export async function confirm(desk: MailDesk, address: string) {
  const page = await openPage(desk, linkOf(desk, address));
  expect((await page.send({ choice: "confirm" })).status).toBe(303);
  return page;
}
