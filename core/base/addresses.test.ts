import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type Addressing, addressOf, everyAddress, nextAddressing, pathsBehind, STORED } from "./addresses.ts";
import { site } from "./settings/site.ts";

const pattern = fc.constantFrom("/articles/:slug/", "/blog/:slug/", "/:slug/", "/de/news/:slug/");

test("after any changes of the pattern, each address that a page had still leads to it", async () => {
  await fc.assert(
    fc.property(fc.array(pattern, { minLength: 1 }), fc.constantFrom("rain", "search", "blog"), (patterns, slug) => {
      const path = `/articles/${slug}/`;
      let release: Addressing | undefined;
      const served = patterns.map((articlePath) => {
        release = nextAddressing(release, { ...STORED, articlePath });
        expect(nextAddressing(release, { ...STORED, articlePath })).toEqual(release);
        return addressOf(release, path);
      });
      expect(new Set(everyAddress(release ?? {}, path))).toEqual(new Set([...served, path]));
      for (const address of served) expect(pathsBehind(release ?? {}, address)).toContain(path);
      expect(served).not.toContain("/search/");
    }),
    { seed: 1 },
  );
});

test.each([
  [{ articlePath: "/blog/" }, "such as /blog/:slug/"],
  [{ articlePath: "/:year/:slug/" }, "such as /blog/:slug/"],
  [{ articlePath: "/category/:slug/" }, "uses /category/ itself"],
  [{ profilePath: "/articles/:slug/" }, "uses /articles/ itself"],
  [{ articlePath: "/x/:slug/", profilePath: "/x/:slug/" }, "different"],
])("%o is refused", (settings, message) => {
  expect(site.safeParse(settings).error?.message).toContain(message);
});
