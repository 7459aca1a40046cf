import { expect, test } from "vitest";
import { instanceFor } from "./build-instance.ts";

test.each([
  ["an empty site", 500, "standard-1"],
  ["5,000 plain articles, which take 3.0 GiB", 34_000_000, "standard-1"],
  ["twice as many", 68_000_000, "standard-3"],
  ["15,000 studies, which take 7.8 GiB", 294_000_000, "standard-4"],
])("the build of %s gets a container that holds it", (_, bytes, instance) => {
  expect(instanceFor(bytes)).toBe(instance);
});
