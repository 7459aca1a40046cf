import { and, desc, isNull, lt, ne, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { sources } from "../../d1/schema/corpus.ts";
import { contacts, organisations } from "../../d1/schema/directory.ts";
import { articles } from "../../d1/schema/editorial.ts";
import { inboundMails, outboundMails } from "../../d1/schema/mail.ts";
import { knownPages } from "../../d1/schema/transfer.ts";
import { newestFound } from "../../d1/search-index.ts";
import type { OwnedTable } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { operation } from "../base/operation.ts";
import { paging } from "../base/shapes.ts";
import { IS_CURRENT } from "../corpus/sources.ts";
import { hasMovedIn } from "../editorial/known-pages.ts";
import { type Line, line } from "./line.ts";

const MAX_WORDS = 8;
/** A shorter word would be the start of too many others. */
const MIN_START_LENGTH = 3;

/** The index takes "ü" for "u", but knows nothing of "ue" and "ß". */
function spellingsOf(word: string): string[] {
  const spelledOut = word.replace(/[äöü]/g, (umlaut) => `${umlaut.normalize("NFD")[0]}e`);
  const forms = [word, spelledOut, word.replace(/([aou])e/g, "$1")];
  return [...new Set(forms.flatMap((form) => [form, form.replaceAll("ß", "ss"), form.replaceAll("ss", "ß")]))];
}

function wordsOf(query: string): string[] {
  const words = query
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return [...new Set(words)].slice(0, MAX_WORDS);
}

/** A query as FTS5 reads it: every word, or its start. Empty if it has none. No word holds anything that could be syntax. */
export function expressionOf(query: string): string {
  const term = (form: string) => `"${form}"${form.length < MIN_START_LENGTH ? "" : "*"}`;
  return wordsOf(query)
    .map((word) => `(${spellingsOf(word).map(term).join(" OR ")})`)
    .join(" AND ");
}

/** Imported posts are not in the index. Their number has a limit and does not grow with time, so their titles are read. */
function postsFound(ctx: Context, query: string, cursor?: number): SQL | undefined {
  const inTitle = wordsOf(query).map((word) => {
    // SQLite lowers only ASCII letters.
    const forms = spellingsOf(word).flatMap((form) => [form, form.replace(/^[^a-z]/u, (first) => first.toUpperCase())]);
    const listed = JSON.stringify([...new Set(forms)]);
    return sql`exists (select 1 from json_each(${listed}) as form where instr(lower(${knownPages.title}), form.value))`;
  });
  return and(...inTitle, hasMovedIn(ctx), cursor === undefined ? undefined : lt(knownPages.seq, cursor));
}

const KINDS = ["article", "post", "source", "organisation", "contact", "received", "written"] as const;

interface Searched {
  table: OwnedTable;
  shown?: SQL;
  fields: { [Name in keyof Line]: SQL<Line[Name]> };
}

const SEARCHED: Record<(typeof KINDS)[number], Searched> = {
  article: {
    table: articles,
    shown: isNull(articles.trashedAt),
    fields: {
      title: sql`${articles.title}`,
      detail: sql`${articles.state}`,
      page: sql`'articles/' || ${articles.id}`,
      at: sql`coalesce(${articles.publishedAt}, ${articles.createdAt})`.mapWith(articles.createdAt),
    },
  },
  post: {
    table: knownPages,
    fields: {
      title: sql`${knownPages.title}`,
      detail: sql`${knownPages.path}`,
      page: sql`'site' || ${knownPages.path}`,
      at: sql`null`,
    },
  },
  source: {
    table: sources,
    shown: IS_CURRENT,
    fields: {
      title: sql`${sources.title}`,
      detail: sql`concat_ws(', ', ${sources.authors} ->> 0, ${sources.publisher}, ${sources.year})`,
      page: sql`'library/' || ${sources.id}`,
      at: sql`${sources.retrievedAt}`.mapWith(sources.retrievedAt),
    },
  },
  organisation: {
    table: organisations,
    fields: {
      title: sql`${organisations.name}`,
      detail: sql`concat_ws(', ', ${organisations.city}, ${organisations.website})`,
      page: sql`'directory/' || ${organisations.id}`,
      at: sql`null`,
    },
  },
  contact: {
    table: contacts,
    shown: isNull(contacts.trashedAt),
    fields: {
      title: sql`coalesce(${contacts.person}, ${contacts.email})`,
      detail: sql`iif(${contacts.person} is null, '', ${contacts.email})`,
      page: sql`'contacts/' || ${contacts.id}`,
      at: sql`null`,
    },
  },
  received: {
    table: inboundMails,
    shown: ne(inboundMails.state, "duplicate"),
    fields: {
      title: sql`coalesce(nullif(${inboundMails.subject}, ''), 'No subject')`,
      detail: sql`'From ' || coalesce(${inboundMails.sender}, 'an unknown sender')`,
      page: sql`coalesce('mail/threads/' || ${inboundMails.threadId}, 'mail/received/' || ${inboundMails.id})`,
      at: sql`${inboundMails.receivedAt}`.mapWith(inboundMails.receivedAt),
    },
  },
  written: {
    table: outboundMails,
    fields: {
      title: sql`${outboundMails.subject}`,
      detail: sql`'To ' || ${outboundMails.recipient}`,
      page: sql`coalesce('mail/threads/' || ${outboundMails.threadId}, 'mail/outbox')`,
      at: sql`${outboundMails.createdAt}`.mapWith(outboundMails.createdAt),
    },
  },
};

export const searchAll = operation({
  name: "overview_search",
  summary: "Find the articles, sources, organisations, contacts and mails that have all of some words, newest first.",
  callers: ["operator"],
  reads: true,
  input: z.object({
    query: z.string().max(200).describe("Words, or their starts"),
    kind: z.enum(KINDS).optional(),
    cursor: paging.cursor.describe("The `next` of that kind"),
    limit: paging.limit.default(5).describe("Of each kind"),
  }),
  output: z.object({
    items: z.array(line.extend({ kind: z.enum(KINDS) })),
    next: z.partialRecord(z.enum(KINDS), z.int()).describe("For each kind that has older hits"),
  }),
  async run(ctx, { query, kind: only, cursor, limit }) {
    const expression = expressionOf(query);
    const kinds = KINDS.filter((kind) => expression && (only ?? kind) === kind);
    const found = await Promise.all(
      kinds.map(async (kind) => {
        const { table, shown, fields } = SEARCHED[kind];
        const search = { expression, where: shown, cursor, limit: limit + 1 };
        const where = kind === "post" ? postsFound(ctx, query, cursor) : newestFound(ctx.owner, table, search);
        const rows = await ctx.store.pick(
          table,
          { ...fields, seq: table.seq },
          { where, orderBy: desc(table.seq), limit: search.limit },
        );
        return rows.map((row) => ({ kind, ...row }));
      }),
    );
    const lasts = found.flatMap((rows) => (rows.length > limit && rows[limit - 1]) || []);
    return {
      items: found.flatMap((rows) => rows.slice(0, limit)),
      next: Object.fromEntries(lasts.map(({ kind, seq }) => [kind, Number(seq)])),
    };
  },
});
