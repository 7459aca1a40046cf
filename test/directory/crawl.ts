import { expect } from "vitest";
import { allRows } from "../interviews/token-reach.ts";
import type { MailDesk } from "../support/mail.ts";

/** A removed page's address in the rule that keeps it down, and in the record of those. An erasure reports it as kept. */
const CLOSED_ADDRESS = /[\w/-]+ \/_removed\/ 302|"file":"[^"]+"/g;

/** Each table and each file of the bucket, as text. */
export async function stored(desk: MailDesk): Promise<[string, string][]> {
  const bucket = await desk.stack.runtime.miniflare.getR2Bucket("FILES");
  const { objects, truncated } = await bucket.list();
  expect(truncated).toBe(false);
  const files = objects.map(async ({ key }): Promise<[string, string]> => {
    const text = (await (await bucket.get(key))?.text()) ?? "";
    return [key, key + (key.includes("/releases/") ? text.replace(CLOSED_ADDRESS, "") : text)];
  });
  const tables = Object.entries(await allRows(desk)).map(([name, rows]): [string, string] => [
    name,
    JSON.stringify(rows),
  ]);
  return [...tables, ...(await Promise.all(files))];
}

const NAMED = `articles assignments sources feeds organisations contacts threads inbound_mails outbound_mails interviews
  lessons people approvals runs`.split(/\s+/);
/** What is shown letter for letter: a file, a text to edit, and what a model was told and said. */
const VERBATIM = /<(pre|textarea)\b.*?<\/\1>|<ol class="timeline">.*<\/ol>/gs;

/** Where these pages show the id of a row that has a name. */
async function idsShown(desk: MailDesk, pages: [string, string][]): Promise<string[]> {
  const ids = (await Promise.all(NAMED.map((table) => desk.sql(`select id from ${table}`)))).flat();
  return pages.flatMap(([name, html]) => {
    const text = html.replace(VERBATIM, "").replace(/<[^>]*>/g, " ");
    return ids.flatMap(({ id }) =>
      text.includes(id) ? `${name}: ${text.slice(text.indexOf(id) - 40).slice(0, 100)}` : [],
    );
  });
}

/** Every page of the cockpit that links lead to, and each decided entry of the inbox. None may fail, or show an id for a name. */
export async function cockpitPages(desk: MailDesk): Promise<[string, string][]> {
  const entries = (await desk.sql("select id from approvals")).map(({ id }) => `approvals/${id}`);
  const paths = new Set(["today", ...entries]);
  const pages: [string, string][] = [];
  for (const path of paths) {
    const response = await fetch(`${desk.stack.url}/cockpit/main/${path}`);
    const html = await response.text();
    expect([path, response.status < 500]).toEqual([path, true]);
    pages.push([`cockpit ${path}`, html]);
    // The lists of runs and documents are drawn under hundreds of filters, and show the same rows each time.
    for (const [, link] of html.matchAll(/href="\/cockpit\/main\/([^"#]+)/g))
      if (!/^(runs\?|audit\?|documents\/)|\.css/.test(link)) paths.add(link.replaceAll("&amp;", "&"));
  }
  expect(await idsShown(desk, pages)).toEqual([]);
  return pages;
}

export const holding = (places: [string, string][], text: RegExp): string[] =>
  places.filter(([, content]) => text.test(content)).map(([name]) => name);
