import Papa from "papaparse";
import { upload } from "../chat/support.ts";
import type { TestDesk } from "../support/desk.ts";

export async function importing(desk: TestDesk, ...lines: string[]) {
  return desk.call("contact_import", { file: await upload(desk, "contacts.csv", lines.join("\n")) });
}

/** The export's rows, each without its empty cells. */
export async function exported(desk: TestDesk): Promise<Record<string, string>[]> {
  const { data } = Papa.parse<object>((await desk.call("directory_export")).csv, {
    header: true,
    skipEmptyLines: true,
  });
  return data.map((row) => Object.fromEntries(Object.entries(row).filter(([, cell]) => cell)));
}

/** What the next release would show, by path. */
export async function profilesDue(desk: TestDesk): Promise<Record<string, any>> {
  const pages = await desk.sql(
    "select path, content from pages where kind = 'profile' and state != 'retired' order by seq",
  );
  const newest = [...new Map(pages.map(({ path, content }) => [path, JSON.parse(content)]))];
  return Object.fromEntries(newest.filter(([, page]) => page));
}

export async function idOf(desk: TestDesk, find: string): Promise<string> {
  return (await desk.list("profile_list", { find }))[0].id;
}

let proposals = 0;

/** Enters a reader's proposal of a profile, and gives its approval. */
export async function propose(desk: TestDesk, fields: Record<string, string | null>, url?: string) {
  const lines = Object.entries(fields).flatMap(([field, value]) => (value ? `${field}: ${value}` : []));
  const { id } = await desk.call("proposal_add", {
    text: [`Please have a look, number ${++proposals}.`, ...lines].join("\n"),
    url,
  });
  await desk.drain();
  const [approval] = await desk.list("approval_list", { kind: "proposal", subject: id });
  return desk.call("approval_show", { id: approval.id });
}
