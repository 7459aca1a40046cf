import * as fc from "fast-check";
import { expect, test } from "vitest";
import { entriesOf } from "./approval-batches.ts";

const reject = async () => [];
const KINDS = [
  { kind: "profile", label: "Profiles", reject },
  { kind: "assessment", label: "Assessments", reject, singly: "Sign" },
  { kind: "escalation", label: "Incidents" },
];

const waiting = fc
  .array(
    fc.record({
      kind: fc.constantFrom("profile", "profile", "profile", "assessment", "escalation", "gone"),
      gathers: fc.boolean(),
    }),
    {
      maxLength: 120,
      size: "max",
    },
  )
  .map((all) =>
    all.map(({ kind, gathers }, seq) => {
      const gathersUntil = gathers ? new Date(seq + 1) : null;
      return { seq, id: String(seq), kind, title: "A title", urgent: false, createdAt: new Date(0), gathersUntil };
    }),
  );

test("each approval is in one entry, and only what can be rejected and needs no signature shares one, up to 20", async () => {
  await fc.assert(
    fc.property(waiting, (rows) => {
      const entries = entriesOf(rows, KINDS);
      expect(entries.flatMap(({ items }) => items).sort((a, b) => a.seq - b.seq)).toEqual(rows);
      const profiles = rows.filter(({ kind }) => kind === "profile");
      const batches = entries.filter(({ kind }) => kind === "profile");
      expect(batches).toHaveLength(Math.ceil(profiles.length / 20));
      for (const { kind, items } of entries) expect(items.length).toBeLessThanOrEqual(kind === "profile" ? 20 : 1);
      for (const { gathersUntil } of batches)
        expect(gathersUntil !== null).toBe(profiles.every((one) => one.gathersUntil));
    }),
    { seed: 1, numRuns: 50 },
  );
});
