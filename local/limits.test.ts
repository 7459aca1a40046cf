import { expect, onTestFinished, test } from "vitest";
import { scratchDir } from "../test/support/desk.ts";
import { bundleWorker, startRuntime } from "./runtime.ts";
import { usageDuring } from "./usage.ts";

const contents = `
  import { answerUsage, limited } from "./limits.ts";
  export const Gateway = { fetch() {} };
  export default {
    async fetch(request, env) {
      if (request.method !== "POST") return answerUsage(request);
      const { queries, bytes } = await request.json();
      const query = () => env.DB.prepare("select length(?) from json_each('[1, 2]')").bind("x".repeat(bytes)).raw();
      const work = () => Promise.all([env.FILES.head("none"), ...Array.from({ length: queries }, query)]);
      return new Response(await limited(env, "sample", work).then(() => "OK", String));
    },
  };`;

test("an invocation is counted, and fails past Cloudflare's limits", async () => {
  const bundle = await bundleWorker({ entryPoints: undefined, stdin: { contents, resolveDir: import.meta.dirname } });
  const runtime = await startRuntime({
    dir: await scratchDir(),
    bundle,
    bindings: {},
    boxHost: () => {},
    log: () => {},
  });
  onTestFinished(() => runtime.miniflare.dispose());
  const ask = async (queries: number, bytes: number) =>
    (
      await runtime.fetch(
        new Request("http://127.0.0.1/", { method: "POST", body: JSON.stringify({ queries, bytes }) }),
      )
    ).text();

  const [usage] = await usageDuring(runtime.fetch, async () => expect(await ask(3, 2_000_000)).toBe("OK"));
  expect(usage).toMatchObject({ invocation: "sample", queries: 3, statements: 3, subrequests: 4 });
  expect(Object.values(usage.rowsRead)).toEqual([6]);
  expect(await ask(1, 2_000_001)).toContain("too big");
  expect(await ask(1001, 1)).toContain("Too many queries in sample");
});
