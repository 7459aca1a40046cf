import { expect, test } from "vitest";
import { saveDocument } from "../../../core/governance/documents/operations.ts";
import { atPresentVersion, rebased } from "./conflicts.ts";

const BODY = "changes.0.body";
const WAS = "one\ntwo\nthree\nfour\nfive\nsix\n";
const plan = { fixed: {}, submit: "Save", back: "", fields: { [BODY]: { was: WAS }, note: {} } };
const after = (mine: string, theirs: string) =>
  rebased(saveDocument, plan, { [BODY]: mine, note: "Mine" }, { changes: [{ body: theirs }] });

test.each([
  ["only I changed it", "mine", WAS, "mine"],
  ["only they changed it", WAS, "theirs", "theirs"],
  ["both made the same change", "same", "same", "same"],
])("where %s there is no clash", (_, mine, theirs, text) => {
  expect(after(mine, theirs)).toMatchObject({ clashes: [], texts: { [BODY]: text, note: "Mine" } });
});

test("changes in different lines are offered together, and in one line mine is kept", () => {
  const theirs = WAS.replace("six", "6");
  expect(after(WAS.replace("one", "1"), theirs)).toMatchObject({
    texts: { [BODY]: theirs.replace("one", "1") },
    clashes: [{ was: WAS, theirs, merged: true }],
    plan: { fields: { [BODY]: { was: theirs } } },
  });
  const mine = WAS.replace("six", "VI");
  expect(after(mine, theirs)).toMatchObject({ texts: { [BODY]: mine }, clashes: [{ merged: false }] });
});

test("only a version is taken from the present values", () => {
  const input = { changes: [{ path: "rules/a.md", body: "mine", base: 1 }] };
  expect(atPresentVersion(saveDocument, input, { changes: [{ body: "theirs", base: 4 }], note: 7 })).toEqual({
    changes: [{ path: "rules/a.md", body: "mine", base: 4 }],
  });
});
