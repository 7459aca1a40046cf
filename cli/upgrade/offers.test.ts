import * as fc from "fast-check";
import { expect, test } from "vitest";
import { merge } from "./merge.ts";
import { offersFor } from "./offers.ts";

const playbook = (rules: string, limit: number, words: string) =>
  `---\nsummary: Writes.\nwork: write\nmodel: m\nrules: [${rules}]\nlimits: { cost: ${limit} }\n---\n\n${words}\n`;
const documents = (bodies: Record<string, string>) => new Map(Object.entries(bodies));
const OLD = {
  "playbooks/writer.md": playbook("figures", 1, "Write."),
  "playbooks/mailer.md": playbook("", 1, "Mail."),
  "rules/figures.md": "Cite.\n\nDo not round.\n\nBe brief.\n",
};
const NEW = {
  "playbooks/writer.md": playbook("figures, style", 1, "Write well."),
  "playbooks/mailer.md": playbook("", 1, "Mail kindly."),
  "rules/figures.md": "Cite.\n\nRound honestly.\n\nBe brief.\n",
  "rules/style.md": "Answer first.\n",
};
const offers = (own: Record<string, string>) => offersFor(documents(own), [documents(OLD), documents(NEW)]);

test("untouched documents are offered as they are shipped now, new ones too, and nothing once they are taken", () => {
  expect(Object.fromEntries(offers(OLD).map(({ path, body }) => [path, body]))).toEqual(NEW);
  expect(offers(NEW)).toEqual([]);
});

test("the owner's lines stay, even beside or in place of a changed one, and what they deleted stays away", () => {
  const own = {
    "playbooks/writer.md": playbook("figures", 9, "Write."),
    "rules/figures.md": "Cite.\n\nRound to tens.\n\nBe brief.\n",
    "rules/mine.md": "Mine.\n",
  };
  expect(offers(own)).toMatchObject([
    { body: playbook("figures, style", 9, "Write well."), leftOut: "", needs: [{ path: "rules/style.md" }] },
    { body: own["rules/figures.md"], leftOut: "-Do not round.\n+Round honestly." },
    { path: "rules/style.md" },
  ]);
  const { "rules/style.md": _, ...withoutStyle } = {
    ...NEW,
    "playbooks/writer.md": playbook("figures, style", 9, "Write well."),
  };
  expect(offers(withoutStyle)).toEqual([]);
});

test("no line that the owner wrote is lost, none that they deleted returns, no shipped one goes unmentioned or comes twice", async () => {
  const edits = fc.array(fc.constantFrom("keep", "keep", "drop", "change", "add"), { minLength: 12, maxLength: 12 });
  const base = ["start", ...Array.from({ length: 12 }, (_, n) => `line ${n}`)];
  const edited = (steps: string[], by: string) =>
    base.flatMap((line, n) => {
      const step = steps[n - 1] ?? "keep";
      return { keep: [line], drop: [], change: [`${by} ${n}`], add: [line, `${by} ${n}`] }[step] as string[];
    });
  await fc.assert(
    fc.property(edits, edits, (ours, theirs) => {
      const [own, shipped] = [edited(ours, "own"), edited(theirs, "shipped")];
      const { text, leftOut } = merge(base.join("\n"), own.join("\n"), shipped.join("\n"));
      expect(merge(base.join("\n"), text, shipped.join("\n")).text).toBe(text);
      const lines = text.trimEnd().split("\n");
      const by = (who: string, some: string[]) => some.filter((line) => line.startsWith(who));
      expect(by("own", lines)).toEqual(by("own", own));
      expect(by("line", lines).filter((line) => !own.includes(line))).toEqual([]);
      expect([...by("shipped", lines), ...by("+", leftOut.split("\n")).map((line) => line.slice(1))].sort()).toEqual(
        by("shipped", shipped).sort(),
      );
    }),
    { seed: 1, numRuns: 200 },
  );
});
