import { expect, test } from "vitest";
import { groupsOf } from "./groups.ts";

const facets = ["category", "city", "skills"].map((name) => ({ name, label: name }));

test("a value gets a page once three profiles share it, however they spell it, and no two pages share an address", () => {
  const profiles: any = [
    { name: "A", category: "Food", city: "Zürich", fields: { skills: ["C", "C++", "Go", "go"], hidden: "x" } },
    { name: "B", category: "Food", city: "zurich", fields: { skills: ["C", "C++", "Go"], hidden: "x" } },
    { name: "C", category: null, city: "Zürich", fields: { skills: ["C++", "C"], hidden: "x" } },
  ];
  expect(groupsOf(profiles, facets).map(({ path, value, members }) => [path, value, members.length])).toEqual([
    ["/directory/city/zurich/", "Zürich", 3],
    ["/directory/skills/c/", "C", 3],
    ["/directory/skills/c-2/", "C++", 3],
  ]);
});
