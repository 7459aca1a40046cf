import { refused } from "../../core/base/refusal.ts";
import { readMail } from "../../core/mail/reading/read-mail.ts";
import { areas } from "../../workers/areas.ts";
import type { MailDesk } from "../support/mail.ts";

const isId = (value: unknown) =>
  typeof value === "string" && /^(?:[a-z]+_[0-9a-f]{12,}|ap_.+|[a-z-]+:\S+)$/.test(value);

/** Every row, by its table. */
export async function allRows(desk: MailDesk): Promise<Record<string, any[]>> {
  const tables = await desk.sql(
    "select name from sqlite_master where type = 'table' and name not glob '_cf*' and name not glob 'sqlite*'",
  );
  const rows = await Promise.all(tables.map(({ name }) => desk.sql(`select * from "${name}"`)));
  return Object.fromEntries(tables.map(({ name }, n) => [name, rows[n]!]));
}

/** Every stored file, as a backup hands them out. Of a mail, also its decoded text. */
export async function allFiles(desk: MailDesk, wanted = (_key: string) => true): Promise<string[]> {
  const bucket = await desk.stack.runtime.miniflare.getR2Bucket("FILES");
  const texts: string[] = [];
  for (const { key } of (await bucket.list()).objects.filter((object) => wanted(object.key))) {
    const bytes = Buffer.from(await (await bucket.get(key))!.arrayBuffer());
    const mail = key.endsWith(".eml") ? await readMail(bytes) : undefined;
    texts.push(mail && !refused(mail) ? `${bytes.toString()}\n${mail.fullText}` : bytes.toString());
  }
  return texts;
}

/** The answers of each operation that gives a token something to read, on each thing that it could be asked about. */
async function allAnswers(desk: MailDesk, rows: Record<string, any[]>, email: string) {
  const idsByTable = Object.values(rows).map((table) => table.map(({ id }) => id).filter(isId));
  const answers: { name: string; text: string }[] = [];
  for (const { name, callers, personAt, reads, input } of areas.flatMap(({ operations = [] }) => operations)) {
    if (!callers.includes("operator") || personAt || !(reads || name === "contact_export")) continue;
    const more = "transcript" in input.shape ? { transcript: true } : {};
    const ask = (given: object) =>
      input.strict().safeParse(given).success &&
      desk.call(name, given).then(
        (answer) => answers.push({ name, text: JSON.stringify(answer) }),
        () => false,
      );
    await Promise.all([ask({}), ask({ email })]);
    const tryTable = async ([id, ...rest]: string[]) =>
      id && (await ask({ id, ...more })) && Promise.all(rest.map(async (id) => ask({ id, ...more })));
    await Promise.all(idsByTable.map(tryTable));
  }
  return answers;
}

/** The personal links in all that an admin's token can get at but raw mail: rows, files, and what operations make of them. */
export async function linksInReach(desk: MailDesk, email: string) {
  const rows = await allRows(desk);
  const answers = await allAnswers(desk, rows, email);
  const files = await allFiles(desk, (key) => !key.endsWith(".eml"));
  const links = linksIn([JSON.stringify(rows), ...files, ...answers.map(({ text }) => text)]);
  return { links, operations: answers.map(({ name }) => name) };
}

function linksIn(texts: string[]): string[] {
  const tokens = texts.flatMap((text) => text.match(/out_[0-9a-f]{20}\.[0-9a-f]{20}/g) ?? []);
  return [...new Set(tokens)].map((token) => `/interview/main/${token}`);
}
