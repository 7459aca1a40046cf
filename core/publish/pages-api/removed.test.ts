import * as fc from "fast-check";
import { expect, test } from "vitest";
import { edgeCache, serveSite } from "../../../local/stand-ins/pages/serving.ts";
import { type Addresses, addressesAfter, covering } from "./removed.ts";

const NAMES = ["a", "b", "grüezi", "c:d", "e"];
const load = (hash: string) => ({ contentType: "text/html", base64: Buffer.from(decodeURI(hash)).toString("base64") });

test("whatever comes and goes, and however few rules are left, a reader gets only what the last build holds", async () => {
  const step = fc.record({
    names: fc.subarray(NAMES),
    takedown: fc.boolean(),
    ownRules: fc.constantFrom(0, 0, 1999, 2000),
    days: fc.constantFrom(0, 1, 6, 9),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 5 }), async (steps) => {
    let day = 1;
    const now = () => new Date(day * 86_400_000);
    const cache = edgeCache(now);
    let addresses: Addresses = { served: [], gone: [] };
    for (const { names, takedown, ownRules, days } of steps) {
      day += days;
      const files = Object.fromEntries(names.map((name) => [`/${name}/index.html`, encodeURI(name)]));
      const built = {
        files: { ...files, "/404.html": "none" },
        _redirects: Array.from({ length: ownRules }, (_, n) => `/old-${n}/ / 301\n`).join(""),
      };
      addresses = addressesAfter(addresses, built.files, { createdAt: now(), takedown }, (day - 8) * 86_400_000);
      const gone = addresses.gone.map(({ file }) => file);
      const deployed = covering(built, gone, 100);
      const site = { manifest: deployed.files, redirects: deployed._redirects ?? "", headers: "" };
      const visit = (path: string) => serveSite(site, new Request(`https://site.example${path}`), load, cache);
      for (const name of NAMES) {
        const first = await visit(`/${name}/?from=feed`);
        const last = first.status === 302 ? await visit(first.headers.get("location")) : first;
        expect(await last.text()).toBe(names.includes(name) ? name : "none");
      }
      if (ownRules > 0) expect((await visit(`/old-${ownRules - 1}/`)).status).toBe(301);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test("an address that has moved keeps its own rule, and a takedown gets a rule before later removals do", () => {
  const moved = { files: {}, _redirects: "/a/ /b/ 301\n/articles/:slug/ /blog/:slug/ 301\n" };
  expect(covering(moved, ["/a/index.html", "/articles/x/index.html"], 100)).toEqual(moved);

  const at = (ms: number, takedown: boolean) => ({ createdAt: new Date(ms), takedown });
  const down = addressesAfter({ served: ["/down", "/later"], gone: [] }, { "/later": "0" }, at(1, true), 0);
  expect(addressesAfter(down, {}, at(2, false), 0).gone.map(({ file }) => file)).toEqual(["/down", "/later"]);
  expect(addressesAfter(down, {}, at(2, false), 1).gone.map(({ file }) => file)).toEqual(["/later"]);
});
