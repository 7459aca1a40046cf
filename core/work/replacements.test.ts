import { expect, test } from "vitest";
import { replaced } from "./replacements.ts";

const TEXT = "Towels dry. Rails are warm. Towels last.";

test("what is put in is taken as it is", () => {
  const given = [
    { find: " Towels last.", replace: "" },
    { find: "dry.", replace: "dry for $& days." },
  ];
  expect(replaced(TEXT, given, "GUARD")).toBe("Towels dry for $& days. Rails are warm.");
});

test.for(["Towels", "Hooks"])("%j is refused, since it is not there once", (find) => {
  expect(replaced(TEXT, [{ find, replace: "" }], "GUARD")).toMatchObject({ code: "GUARD" });
});
