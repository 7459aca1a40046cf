import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { withLongStudy } from "../editorial/long-study.ts";
import { release } from "../site/support.ts";
import { nightdesk } from "../support/command.ts";
import { scratchDir } from "../support/desk.ts";

/** What a page shows before anything is opened. */
function shownOn(document: Document): string {
  const main = document.querySelector("main").cloneNode(true);
  for (const hidden of main.querySelectorAll("[popover], .skip, details:not([open]) > :not(summary)")) hidden.remove();
  for (const block of main.querySelectorAll("p, h1, h2, h3, li, div, summary, small, a, form, figcaption, dt"))
    block.after(" ");
  return main.textContent.replace(/\s+/g, " ");
}

const wordsIn = (text: string) => text.match(/\S*[\p{L}\p{N}]\S*/gu)?.length ?? 0;

test("a study is read once, an edit is its diff, and each record says what was done", async () => {
  const gates = { topic: false, factCheck: true, image: false };
  const { desk, waiting, approve, words, papers, queued } = await withLongStudy({ desks: { studies: { gates } } });
  const open = async (page: string) =>
    parseHTML(await (await fetch(`${desk.stack.url}/cockpit/main/${page}`)).text()).document;
  const gate = async (kind: string) => open(`approvals/${(await waiting(kind)).id}`);
  async function editAt(kind: string, from: string, to: string) {
    const { id, hash, view } = await waiting(kind);
    const edit = view.editable.replace(from, to);
    const { message } = await desk.person("approval_decide", { id, hash, decision: "approve", edit });
    await desk.drain();
    return { message, record: await open(`approvals/${id}`) };
  }
  const changed = (page: Document) => [...page.querySelectorAll("del, ins")].map((one) => one.textContent);

  expect(words).toBeGreaterThanOrEqual(1200);
  const check = await gate("fact-check");
  expect(wordsIn(shownOn(check))).toBeGreaterThan(words);
  expect(wordsIn(shownOn(check))).toBeLessThanOrEqual(1.2 * words);
  const sentence = [...check.querySelectorAll("label")].find((one) => /hemp.*attic/.test(one.textContent));
  const mark = check.getElementById(sentence.getAttribute("for"));
  expect(check.getElementById(mark.getAttribute("popovertarget")).textContent).toMatch(
    /hemp.*attic.*Supported.*Our hemp samples.*Drying hemp at home/,
  );
  const { id: asked } = await waiting("fact-check");
  const printed = await nightdesk(await scratchDir(), "--server", desk.stack.url, "approval", "show", asked);
  expect(printed.stdout).toMatch(/## How hemp dries.*✓ Towels of hemp.*"Our hemp samples.*Approve: You are asked/s);

  await editAt("fact-check", "yard", "garden");
  const again = await gate("fact-check");
  expect([changed(again), wordsIn(shownOn(again)) <= 150]).toEqual([["yard", "garden"], true]);
  await approve("fact-check");
  expect(wordsIn(shownOn(await gate("article")))).toBeLessThanOrEqual(1.2 * words);

  const { message, record } = await editAt("article", "stove", "fire");
  expect(message).toMatch(/^Edited: .*comes back to the inbox if it fails/);
  expect(changed(record)).toEqual(["stove", "fire"]);
  expect(shownOn(record)).toMatch(/Edited.*This edit failed the fact check.*linen that were hung up by the fire/);
  expect(shownOn(record)).not.toContain("Approved");

  const failed = await gate("failed-claims");
  expect(shownOn(failed)).toMatch(/1 failed.*The claim that you decide.*reports no fire/);
  expect(changed(failed)).toEqual(["stove", "fire"]);
  expect(shownOn(failed)).toContain("It can then go live without asking you again.");
  expect(wordsIn(shownOn(failed))).toBeLessThanOrEqual(150);
  expect([...failed.querySelectorAll(".decision .primary")].map((one) => one.textContent)).toEqual(["Edit…"]);
  const overruled = await waiting("failed-claims");
  await approve("failed-claims");
  expect(await desk.call("approval_show", { id: overruled.id })).toMatchObject({ outcome: "Overruled" });
  expect(await queued()).toContain("by the fire");
  await release(desk);

  const [{ id, revision }] = await desk.list("article_list");
  const editor = (await open(`articles/${id}/edit`)).querySelector("textarea").textContent;
  expect([editor.includes("[@Drying hemp at home…]"), editor.includes(papers[2])]).toEqual([true, false]);
  const faulty = `${editor.trim()}\n\nIt is so [@No such paper].`;
  expect((await desk.call("article_preview", { id, text: faulty })).findings).toMatchObject([
    { line: faulty.split("\n").length, message: expect.stringContaining("No such paper") },
  ]);
  await desk.call("article_edit", { id, revision, text: editor.replace("attic", "loft") });
  await desk.drain();

  expect(shownOn(await open("articles?state=live"))).toMatch(/Where towels dry best.*Live Edit waits for you/);
  expect(shownOn(await open(`articles/${id}`))).toMatch(/Live Edit waits for you View on the site/);
  expect((await desk.call("article_find", { query: "towels" })).items).toMatchObject([{ state: "live" }]);
  for (const kind of ["fact-check", "article"]) {
    const page = await gate(kind);
    expect(changed(page)).toEqual(["attic", "loft"]);
    expect(shownOn(page)).toMatch(/1 overruled.*Correction notice Statements in this article were changed/);
    expect(shownOn(page)).not.toMatch(/(All \d+|Every) claim/);
    expect(wordsIn(shownOn(page))).toBeLessThanOrEqual(150);
    await approve(kind);
  }
});
