import { expect, test } from "vitest";
import { funnelOf } from "./funnel.ts";

const silent = { template: "", category: null, replied: false, agreed: false, published: false, linked: false };
const mill = { ...silent, organisationId: "mill", website: "https://www.mill.example/", linked: true };

test("an organisation's link and visitors count once, and visitors that nobody counts are unknown", () => {
  const some = [
    mill,
    { ...mill, replied: true, agreed: true, published: true },
    { ...silent, organisationId: "x", website: null },
  ];
  const referrers = ["mill.example/links", "blog.mill.example", "windmill.example", ""].map((name, n) => ({
    name,
    count: 10 ** n,
  }));
  expect(funnelOf(some, referrers)).toEqual({ sent: 3, replied: 1, agreed: 1, published: 1, linked: 1, visits: 11 });
  expect(funnelOf(some, undefined).visits).toBeNull();
});
