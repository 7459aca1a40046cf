import { expect, test } from "vitest";
import { shippedTerms } from "../../core/editorial/glossary/shipped.ts";
import { RAILS, studiesDesk } from "./support.ts";

const TERM = { term: "heated rail", forms: ["heated rails"], definition: "A heated rail is a warm bar for towels." };

test("an entry explains a term in an article, which is checked again when the entry changes and when it goes", async () => {
  const { desk, source, commission, waiting, approve, jobs, queued } = await studiesDesk();
  const { id } = await desk.person("glossary_add", TERM);
  const cited = async () => (await desk.call("glossary_show", { id: "Heated Rail" })).sourceId;
  const [paper, first] = [await source(RAILS), await cited()];
  const verdict = "> [!assessment low]\n> Rails may dry towels.";
  await commission("Towels", [paper], `${RAILS.sentence} [@${paper}]. ${TERM.definition} [@${first}]\n\n${verdict}`);
  expect(jobs("write")[0].glossary).toEqual([{ id: first, term: TERM.term, definition: TERM.definition }]);
  await desk.person("person_name", { name: "Ada Sample" });
  await approve("assessment");
  expect(await queued()).toContain(`definition: ${TERM.definition}`);
  expect((await desk.call("glossary_show", { id })).articles).toMatchObject([{ title: "Towels", upToDate: true }]);

  // It is a source for articles, and nothing that the library can show, change or delete.
  expect((await desk.list("source_list")).map((one) => one.id)).toEqual([paper]);
  await expect(desk.person("source_edit", { id: first, title: "Cure" })).rejects.toMatchObject({ code: "IN_GLOSSARY" });
  await expect(desk.person("trash_put", { kind: "source", id: first })).rejects.toMatchObject({ code: "IN_GLOSSARY" });

  // A token's change waits. The sentence still holds after it, so nobody is asked about the article or has to sign again.
  const wider = "A heated rail is a warm bar for towels and other cloths.";
  await desk.call("glossary_edit", { id, definition: wider });
  expect(await cited()).toBe(first);
  const paperChecks = jobs("check-source").length;
  await approve("term");
  expect(await queued()).toContain(`definition: ${wider}`);
  expect([await desk.list("approval_list"), jobs("check-source").length]).toEqual([[], paperChecks]);

  // Now it no longer holds, and the page stays as it is until a person has decided.
  await desk.person("glossary_edit", { id, definition: "Any pipe through which hot water flows." });
  await desk.drain();
  const failed = await waiting("failed-claims");
  expect(JSON.stringify(failed.view)).toContain(TERM.definition);
  expect(await queued()).toContain(`definition: ${wider}`);

  await desk.decide(failed.id, "reject");
  expect((await desk.call("glossary_show", { id })).articles).toMatchObject([{ upToDate: false }]);

  await desk.person("trash_put", { kind: "term", id });
  await desk.drain();
  const { view } = await waiting("failed-claims");
  expect(view.editable).toContain(`[@${paper}]. ${TERM.definition}\n`);
  await expect(desk.call("trash_restore", { kind: "term", id })).rejects.toMatchObject({ code: "NEEDS_PERSON" });
  await desk.person("trash_restore", { kind: "term", id });
  const stale = view.editable.replace("towels.\n", `towels. [@${first}]\n`);
  await expect(approve("failed-claims", { edit: stale })).rejects.toThrow(`Cite [@${await cited()}]`);
  expect(desk.logged).toEqual([]);
});

test("what the writer proposes reaches a person only if its source says it, and is never proposed again", async () => {
  const { desk, source, commission, waiting, approve } = await studiesDesk();
  const paper = await source(RAILS);
  const entry = (term: string, definition: string) => ({ term, definition, forms: [], source: paper });
  const newTerms = [
    entry("absorbency", "The amount of water that a cloth can hold."),
    entry("mangle", "A machine with rollers for pressing sheets."),
    entry("rail", "A bar that is safe for children."),
  ];
  await commission("Towels", [paper], `${RAILS.sentence} [@${paper}].`, { newTerms });
  const terms = async (state: string) => (await desk.list("glossary_list", { state })).map(({ term }) => term);
  expect([await terms("approved"), await terms("proposed"), await terms("failed")]).toEqual([
    [],
    ["absorbency"],
    ["mangle"],
  ]);
  expect(JSON.stringify((await waiting("term")).view)).toContain("Absorbency is the amount of water");
  await approve("term");
  expect(await terms("approved")).toEqual(["absorbency"]);

  await commission("Laundry", [paper], `Two of the rails scorched sample towels [@${paper}].`, { newTerms });
  expect(await desk.sql("select count(*) n from glossary")).toEqual([{ n: 2 }]);
  await desk.person("glossary_add", { term: "Mangle", definition: "A machine that presses sheets." });
  expect([await terms("approved"), await terms("failed")]).toEqual([["absorbency", "Mangle"], []]);
});

test("the shipped terms are approved in one go, as edited, and leave the owner's own entries alone", async () => {
  const { desk, waiting, approve } = await studiesDesk({ language: "de-CH" });
  const own = { term: "Placebo", definition: "Ein Mittel ohne Wirkstoff." };
  await desk.call("glossary_offer");
  await desk.person("glossary_add", own);
  await expect(desk.person("glossary_add", { ...own, term: "placebo" })).rejects.toMatchObject({ code: "EXISTS" });
  const { editable } = (await waiting("glossary")).view;
  await expect(approve("glossary", { edit: `${editable}\n\nIngwer: Er heilt Übelkeit.` })).rejects.toThrow("effect");
  await approve("glossary", { edit: editable.replace(/^Median:.*$/m, "") });

  const entries = await desk.list("glossary_list");
  const kept = shippedTerms("de-CH").filter(({ term }) => term !== "Median");
  expect(entries.map(({ term }) => String(term)).sort()).toEqual(kept.map(({ term }) => term).sort());
  expect(entries).toContainEqual(expect.objectContaining(own));
  expect(JSON.stringify(entries)).not.toContain("ß");
  await desk.call("glossary_offer");
  expect((await waiting("glossary")).view.editable).toMatch(/^Median: [^\n]+$/);
});

test("a proposal whose check cannot finish reaches a person, who can have it checked again", async () => {
  const { desk, source, waiting } = await studiesDesk();
  const paper = await source(RAILS);
  await desk.call("switch_off", { name: "fact-checker" });
  const definition = "The amount of water that a cloth can hold.";
  await desk.call("glossary_add", { term: "absorbency", definition, source: paper });
  await desk.call("trash_put", { kind: "source", id: paper });
  await desk.person("switch_on", { name: "fact-checker" });
  await desk.drain();
  const { title, view } = await waiting("escalation");
  expect(title).toContain("absorbency");

  await desk.call("trash_restore", { kind: "source", id: paper });
  await desk.person(view.actions[0].operation, view.actions[0].input);
  await desk.drain();
  expect(await desk.list("approval_list")).toMatchObject([{ kind: "term" }]);
  await desk.decide((await waiting("term")).id, "reject");
  expect(await desk.list("glossary_list", { state: "struck" })).toMatchObject([{ definition }]);
});
