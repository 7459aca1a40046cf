import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { expect, onTestFinished, test } from "vitest";
import { scratchDir } from "../../test/support/desk.ts";
import { bundleWorker, startRuntime } from "../runtime.ts";

type Call = [method: "all" | "raw" | "first" | "run" | "batch", ...queries: [sql: string, ...values: unknown[]][]];

const many = (count: number, text: string, between: string) => Array(count).fill(text).join(between);
const insert = "insert into things (name, value) values (?, ?)";
const everything: Call = ["all", ["select *, typeof(value) from things"]];

const CALLS: Call[] = [
  ["run", ["create table things (name text unique, value); create index by_value on things (value)"]],
  ["batch", [insert, "text", "é\u0000😀"], [insert, "whole", 2 ** 53], [insert, "part", 0.1], [insert, "yes", true]],
  ["batch", [insert, "none", null], [insert, "bytes", [0, 255]], ["select count(*) as n, 1 as n from things"]],
  everything,
  ["raw", ["select name, value, name from things where value > ?2 and name <> ?1", "part", 0]],
  ["first", ["select name from things where value is null"]],
  ["first", ["select name from things where 0"]],
  ["run", ["update things set value = 1 where name = ? returning name", "part"]],
  // Each of these fails, and what it wrote before that is undone.
  ["batch", [insert, "new", 1], [insert, "text", 1]],
  ["run", ["insert or fail into things (name) values ('newer'), ('text')"]],
  ["all", ["select 1; insert into things (name) values ('newest'); select * from missing"]],
  everything,
  ["all", ["select ?, ?", 1]],
  ["all", [`select 1 where 1 in (${many(101, "?", ",")})`, ...Array(101).fill(1)]],
  ["all", [many(6, "select 1", " union all ")]],
  ["all", ["select 'a' like ?", "%".repeat(61)]],
  ["all", [`select '${"x".repeat(100_001)}'`]],
  ["all", ["select sqlite_version()"]],
  ["run", ["begin"]],
  ["run", ["pragma journal_mode = off"]],
  ["run", ["create table _cf_own (n)"]],
  ["run", ["create virtual table words using fts5(text); insert into words values ('Handtücher')"]],
  ["raw", ["select highlight(words, 0, '[', ']') from words where words match ?", "handtucher"]],
];

const contents = `
  import { limited } from "../limits.ts";
  export const Gateway = { fetch() {} };
  const outcome = (one) => (one?.meta ? [one.results, one.meta.rows_read, one.meta.rows_written] : one);
  export default {
    async fetch(request, env) {
      const [method, ...queries] = await request.json();
      const statements = queries.map(([sql, ...values]) => env.DB.prepare(sql).bind(...values));
      const call = () => (method === "batch" ? env.DB.batch(statements) : statements[0][method]());
      const answer = await (env.DIRECT ? limited(env, "sample", call) : call()).catch(String);
      return Response.json([answer].flat().map(outcome));
    },
  };`;

async function answersOf(miniflare: Miniflare, calls: Call[]): Promise<unknown[]> {
  const answers = [];
  for (const call of calls) {
    const response = await miniflare.dispatchFetch("http://127.0.0.1/", { method: "POST", body: JSON.stringify(call) });
    answers.push(await response.json());
  }
  await miniflare.dispose();
  return answers;
}

test("the local database answers and refuses as Miniflare's does, and each opens the other's file", async () => {
  const bundle = await bundleWorker({ entryPoints: undefined, stdin: { contents, resolveDir: import.meta.dirname } });
  const theirs = (dir: string) => {
    const worker = { modules: true, script: bundle, compatibilityDate: "2026-12-01", d1Databases: ["DB"] };
    const miniflare = new Miniflare(convertV4MiniflareOptions({ ...worker, cf: false, resourcePersistencePath: dir }));
    onTestFinished(() => miniflare.dispose().catch(() => {}));
    return miniflare;
  };
  const ours = async (dir: string, DIRECT: boolean) =>
    (await startRuntime({ dir, bundle, bindings: { DIRECT }, boxHost() {}, log() {} })).miniflare;
  const [first, second] = [await scratchDir(), await scratchDir()];

  const expected = await answersOf(theirs(first), CALLS);
  expect(expected.flat().filter((answer) => String(answer).includes("D1_ERROR"))).toHaveLength(12);
  expect(await answersOf(await ours(second, true), CALLS)).toEqual(expected);

  const reads = CALLS.filter(([method]) => method === "all" || method === "raw" || method === "first");
  expect(await answersOf(await ours(first, false), reads)).toEqual(await answersOf(theirs(second), reads));
});
