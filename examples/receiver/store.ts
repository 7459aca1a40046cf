/** The fields that this site uses. docs/targets.md lists them all. */
export interface Page {
  path: string;
  formerPaths?: string[];
  title: string;
  description: string;
  language: string;
  category: { slug: string; name: string };
  image?: { url: string; alt: string };
  html: string;
}

export type Message =
  | { action: "draft"; version: number; page: Page }
  | { action: "release"; version: number; live: Page[]; toDraft: string[]; erase: string[] }
  | { action: "inventory"; paths: string[] };

const CREATE = "insert or ignore into pages (path) values (?)";
const SET_DRAFT = "update pages set draft = ?3, draft_version = ?2 where path = ?1 and draft_version < ?2";
const SET_LIVE = "update pages set live = ?3, live_version = ?2 where path = ?1 and live_version < ?2";
const BACK_TO_DRAFT =
  "update pages set draft = coalesce(live, draft), live = null, live_version = ?2 where path = ?1 and live_version < ?2";
const INVENTORY =
  "select path, live_version as version from pages where live is not null and path in (select value from json_each(?))";

/** Carries out one message, as one transaction. */
export async function store(db: D1Database, message: Message, origin: string): Promise<Response> {
  if (message.action === "inventory") {
    const { results } = await db.prepare(INVENTORY).bind(JSON.stringify(message.paths)).all();
    return Response.json({ pages: results });
  }
  const change = (query: string, path: string, ...values: (string | null)[]) => [
    db.prepare(CREATE).bind(path),
    db.prepare(query).bind(path, message.version, ...values),
  ];
  if (message.action === "draft") {
    const { path } = message.page;
    await db.batch(change(SET_DRAFT, path, JSON.stringify(message.page)));
    const key = await db.prepare("select draft_key from pages where path = ?").bind(path).first<string>("draft_key");
    return Response.json({ url: `${origin}/drafts/${key}` });
  }
  const statements = [
    ...message.live.flatMap((page) => change(SET_LIVE, page.path, JSON.stringify(page))),
    ...message.toDraft.flatMap((path) => change(BACK_TO_DRAFT, path)),
    ...message.erase.flatMap((path) => [...change(SET_LIVE, path, null), ...change(SET_DRAFT, path, null)]),
  ];
  if (statements.length > 0) await db.batch(statements);
  return Response.json({});
}
