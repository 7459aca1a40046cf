import * as fc from "fast-check";
import { expect, test } from "vitest";
import { addressesOf } from "./addresses.ts";

test("every address of an article leads to the served one in one step, and none is left once the article is gone", async () => {
  await fc.assert(
    fc.property(fc.nat(5), fc.nat(5), (count, current) => {
      const aliases = Array.from({ length: count }, (_, n) => ({
        path: `/${n}/`,
        of: "/first/",
        current: n === current,
      }));
      const served = current < count ? `/${current}/` : "/first/";
      const { servedAt, redirects } = addressesOf({}, [{ path: "/first/" }], aliases);
      expect(servedAt.get("/first/")).toBe(served);
      for (const path of ["/first/", ...aliases.map(({ path }) => path)])
        expect(redirects[path]).toBe(path === served ? undefined : served);
      expect(addressesOf({}, [], aliases)).toEqual({
        servedAt: new Map(),
        redirects: {},
        orphans: new Set(aliases.map(({ path }) => path)),
      });
    }),
    { seed: 1 },
  );
});
