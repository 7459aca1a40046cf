import { and, isNull, sql } from "drizzle-orm";
import { sources } from "../../d1/schema/corpus.ts";
import type { Context } from "../base/context.ts";
import { rewriteCitations } from "./format/citations.ts";
import { nodesOf, parseBody } from "./format/syntax-tree.ts";

interface Titled {
  id: string;
  title: string;
}

const IS_ID = /^[a-z]_\w+$/;
const LEAST_WORDS = 4;
/** So many titles in one edit are looked for in the library. */
const MAX_LOOKUPS = 20;

const wordsOf = (title: string) => title.match(/[\p{L}\p{N}]+(?:[-'’.][\p{L}\p{N}]+)*/gu) ?? [];
const plain = (title: string) => `${wordsOf(title).join(" ").toLowerCase()} `;

/** The sources that these words name: those with this very title, or else those whose title begins so. */
function namedBy(words: string, among: Titled[]): Titled[] {
  const beginning = among.filter(({ title }) => plain(title).startsWith(plain(words)));
  const exact = beginning.filter(({ title }) => plain(title) === plain(words));
  return exact.length > 0 ? exact : beginning;
}

/** How to cite a source so that it is told from `others`: by the first words of its title, or failing that by its id. */
export function markOf({ id, title }: Titled, others: Titled[], leastWords = LEAST_WORDS): string {
  const words = wordsOf(title);
  for (let count = Math.min(leastWords, words.length); count > 0 && count <= words.length; count++) {
    const label = words.slice(0, count).join(" ");
    if (namedBy(label, others).every((other) => other.id === id))
      return `[@${label}${count < words.length ? "…" : ""}]`;
  }
  return `[@${id}]`;
}

function rewriteKeys(text: string, markFor: (key: string) => string | undefined): string {
  return rewriteCitations(text, ({ keys }) =>
    keys.some((key) => markFor(key.slice(1))) && keys.every((key) => key.startsWith("@"))
      ? keys.map((key) => markFor(key.slice(1)) ?? `[${key}]`).join("")
      : undefined,
  );
}

/** A text that cites these sources as a person knows them. */
export function citeByTitles(text: string, cited: Titled[]): string {
  const marks = new Map(cited.map((source) => [source.id, markOf(source, cited)]));
  return rewriteKeys(text, (key) => marks.get(key));
}

async function inLibrary(ctx: Context, words: string): Promise<Titled[]> {
  // SQLite knows the case of ASCII letters only.
  const telling = (words.toLowerCase().match(/[a-z0-9]+/g) ?? []).toSorted((a, b) => b.length - a.length).slice(0, 4);
  const holds = telling.map((part) => sql`instr(lower(${sources.title}), ${part}) > 0`);
  const where = and(isNull(sources.trashedAt), isNull(sources.replacedBy), ...holds);
  return namedBy(words, await ctx.store.pick(sources, { id: sources.id, title: sources.title }, { where }));
}

/** A body that cites by id again. A title is looked for among the `cited` sources first. `unknown` says which lead to no one source. */
export async function withSourceIds(
  ctx: Context,
  body: string,
  cited: Titled[],
): Promise<{ body: string; unknown: { mark: string; message: string }[] }> {
  // A title may hold a comma, which the parser takes for the start of a further key.
  const keysOf = ({ value }: { value: string }) =>
    value
      .slice(1, -1)
      .split(/[,; ]+(?=@)/)
      .map((key) => key.trim());
  const titles = nodesOf(parseBody(body), "citation")
    .flatMap(keysOf)
    .flatMap((key) => (key.startsWith("@") && !IS_ID.test(key.slice(1)) ? key.slice(1) : []));
  const found = new Map<string, Titled[]>();
  let lookups = 0;
  for (const title of new Set(titles)) {
    const known = namedBy(title, cited);
    found.set(title, known.length > 0 || lookups++ >= MAX_LOOKUPS ? known : await inLibrary(ctx, title));
  }
  const unknown = [...found].flatMap(([title, { length }]) => {
    const message =
      length === 0
        ? `No source has a title that begins with “${title}”.`
        : `${length} sources have a title that begins with “${title}”. Give more of it, or its id.`;
    return length === 1 ? [] : { mark: `@${title}`, message };
  });
  const idFor = (key: string) => `@${found.get(key.slice(1))?.[0]?.id ?? key.slice(1)}`;
  const rewritten = rewriteCitations(body, (node) =>
    keysOf(node).some((key) => found.has(key.slice(1))) ? `[${keysOf(node).map(idFor).join("; ")}]` : undefined,
  );
  return { body: rewritten, unknown };
}
