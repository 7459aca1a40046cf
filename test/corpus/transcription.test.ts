import { expect, test } from "vitest";
import { readSource } from "../../core/corpus/readers/read-source.ts";
import { PDF_PICTURE, samplePdf } from "../../core/corpus/readers/testing/sample-pdf.ts";
import { isShortened, needOf, TRANSCRIBED } from "../../core/corpus/transcription/pages.ts";
import { jobOf } from "../../local/rehearsal/jobs.ts";
import { LINEN, RAILS, studiesDesk } from "../editorial/support.ts";
import { importing, paper } from "./papers.ts";

const CELLS = "4.1 ± 0.3 2.2 ± 0.1 5.0 ± 0.4 1.9 ± 0.2 12% 14%";

test.for([
  [`Table 2. Outcomes\n\n${CELLS}`, "table"],
  [`As Table 2 shows, ${CELLS}`, undefined],
  ["Table 1. Search terms\n\ntowel, rail", undefined],
  ["It fell by \ufffd4 points.", "glyphs"],
  [`${TRANSCRIBED}\n\nIt fell by \ufffd4 points.`, undefined],
])("the page %j needs %s", ([page, need]) => {
  expect(needOf(page)).toBe(need);
});

test("a transcription may drop running heads, but not a third of its page", () => {
  const letter = (n: number) => String.fromCodePoint(97 + (n % 26));
  const words = (count: number) =>
    Array.from({ length: count }, (_, n) => `word${letter(n)}${letter(Math.floor(n / 26))}`).join(" ");
  expect([280, 190].map((count) => isShortened(words(count), words(300)))).toEqual([false, true]);
  expect(isShortened(words(10), words(45)), "the labels of a chart").toBe(false);
});

test("a scan is priced, transcribed and marked, and a claim on it waits for a person who can open the page", async () => {
  const { desk, scripts, commission, waiting, approve, queued } = await studiesDesk();
  const { calls } = desk.outside.model;
  scripts.transcribe = (_, { page }) => ({ text: page === 2 ? RAILS.text : "A sample report on heated rails." });
  await importing(desk, "scan.pdf", samplePdf([PDF_PICTURE, PDF_PICTURE])).catch(() => {});
  const [{ id: scan }] = await desk.list("source_list");
  const priced = await desk.call("transcription_estimate", { id: scan });
  expect([priced.pages, priced.cost > 0, calls]).toEqual([[1, 2], true, []]);
  await expect(desk.call("transcription_start", { id: scan, pages: [3] })).rejects.toMatchObject({
    code: "INVALID_INPUT",
  });

  desk.outside.model.faults.add({ fault: "overloaded", on: '\\"page\\":2' });
  await desk.call("transcription_start", { id: scan });
  await desk.drain();
  expect(
    calls.filter(({ usage }) => usage),
    "a page is paid for once",
  ).toHaveLength(2);
  const [{ id, title }, ...others] = await desk.list("source_list");
  expect(title).toBe("A sample report on heated rails.");
  expect([others, (await desk.call("transcription_estimate", { id })).pages]).toEqual([[], []]);

  await commission("Heated rails", [id], `${RAILS.sentence} [@${id}].`);
  const { blocks } = (await waiting("fact-check")).view;
  const [{ scan: link }] = blocks.find(({ label }: any) => label?.includes("transcribed")).claims[0].quotes;
  const page = await fetch(link);
  expect([page.status, page.headers.get("content-disposition")]).toEqual([200, expect.stringContaining("page-2")]);
  await approve("fact-check");
  await approve("article");
  expect(await queued()).toContain('"transcribed":true');

  await desk.person("source_separate", { id: scan });
  expect(await desk.call("source_show", { id: scan })).toMatchObject({ replacedBy: null, characters: 0 });

  scripts.transcribe = () => ({ text: LINEN.text });
  await desk.call("transcription_start", { id: scan, pages: [1] });
  await desk.drain();
  const { replacedBy: half } = await desk.call("source_show", { id: scan });
  const wasShownInPart = () => calls.some(({ request }) => jobOf<{ shownInPart?: true }>(request)?.shownInPart);
  expect(wasShownInPart()).toBe(false);
  await commission("How long linen lasts", [half], `${LINEN.sentence} [@${half}].`);
  await waiting("fact-check");
  expect(wasShownInPart(), "half a scan cannot be found silent").toBe(true);

  const { sourceId } = await importing(desk, "plain.pdf", paper("Plain towels", null, ["First page.", "Second page."]));
  await expect(desk.call("transcription_start", { id: sourceId })).rejects.toMatchObject({ code: "NO_PAGES" });
  await desk.call("transcription_start", { id: sourceId, pages: [3] });
  await desk.drain();
  const sent = (calls.at(-1)!.request.messages[0].content as any)[0].source.data;
  const { records } = (await readSource(Buffer.from(sent, "base64"), { name: "page.pdf" })) as any;
  expect(records, "only that page is sent").toMatchObject([{ pageTexts: ["Second page."] }]);
});
