import * as fc from "fast-check";
import { expect, test } from "vitest";
import { roleFor } from "../base/operation.ts";
import { PRIVATE_READS, READS, WRITES } from "./delegation/delegated.ts";
import { eventBodies, fitsOneEvent, withoutLinks } from "./matrix/text.ts";
import { readCommand } from "./read-command.ts";
import { recapOf } from "./turns/history.ts";
import { isPlainName } from "./work/files.ts";

const seeded = { seed: 8, numRuns: 100 };
const ORIGIN = "https://desk.example";

test.each([
  ["!stop", { name: "stop", code: undefined, rest: "" }],
  [" ! Stop. ", { name: "stop", code: undefined, rest: "" }],
  ["!Abbrechen", { name: "cancel", code: undefined, rest: "" }],
  ["!reject 1A2B3C4D: too\r\nthin", { name: "reject", code: "1a2b3c4d", rest: "too\r\nthin" }],
  ["please !approve 1a2b3c4d", undefined],
  ["> !approve 1a2b3c4d", undefined],
  ["!!!", undefined],
])("%j is read as %j", (text, order) => expect(readCommand(text)).toEqual(order));

test("nothing delegated decides or reaches the web, and a chat reads only what the viewers in a room may", () => {
  expect([...READS, ...PRIVATE_READS, ...WRITES].filter(({ personAt, reach }) => personAt || reach === "web")).toEqual(
    [],
  );
  expect([...READS, ...PRIVATE_READS].filter((one) => !one.reads || roleFor(one) !== "viewer")).toEqual([]);
});

test("a text of any length goes into events whole", async () => {
  await fc.assert(
    fc.property(
      fc.string({ unit: "binary", minLength: 1, maxLength: 5 }),
      fc.integer({ min: 1, max: 20_000 }),
      (piece, times) => {
        const bodies = eventBodies(piece.repeat(times));
        return (
          bodies.join("") === piece.repeat(times) && bodies.every((body) => fitsOneEvent(body) && body.isWellFormed())
        );
      },
    ),
    seeded,
  );
});

test("no link survives but the cockpit's, and prose is left alone", async () => {
  const around = fc.constantFrom("", "(", "x", `${ORIGIN}/cockpit/main?`, `${ORIGIN}/cockpit/main/`);
  await fc.assert(
    fc.property(around, fc.webUrl({ withQueryParameters: true }), (before, url) => {
      expect(withoutLinks(before + url, ORIGIN)).not.toMatch(/(?<!\[):\/\/|\w\.[a-z]{2}/);
    }),
    seeded,
  );
  const prose = `It cost 2.50, e.g. today. See ${ORIGIN}/cockpit/main/runs`;
  expect(withoutLinks(prose, ORIGIN)).toBe(prose);
});

test("a recap is bounded, ends with the latest message, and has one line for each", async () => {
  const message = fc
    .tuple(fc.string({ unit: "binary" }), fc.nat(800))
    .map(([text, times]) => ({ author: "person" as const, text: text.repeat(times) }));
  await fc.assert(
    fc.property(fc.array(message, { maxLength: 40 }), (messages) => {
      const lines = recapOf([...messages, { author: "model", text: "the\nlast" }]);
      expect(lines.join("").length).toBeLessThanOrEqual(24_000);
      expect(
        lines
          .join("\n")
          .split("\n")
          .map((line) => JSON.parse(line))
          .at(-1),
      ).toEqual({ author: "model", text: "the\nlast" });
    }),
    seeded,
  );
});

test("a file's name is one visible name", () => {
  expect(["Umsätze 2026 (neu).csv", "数据.csv"].every(isPlainName)).toBe(true);
  expect(["", "..", ".command", "a/b", "a\\b", "a\nb", "node_modules", "ä".repeat(101)].filter(isPlainName)).toEqual(
    [],
  );
});
