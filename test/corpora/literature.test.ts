import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { europePmcReply, readEuropePmc } from "../../core/corpus/literature/europe-pmc.ts";
import { openAlexReply, openAlexWork, readOpenAlex } from "../../core/corpus/literature/openalex.ts";
import { unfitReason } from "../../core/corpus/literature/papers.ts";
import { dataFile, expectedOf } from "./data.ts";

const recorded = expectedOf("literature-replies");
const replyIn = (file) => JSON.parse(readFileSync(dataFile("literature-replies", file), "utf8"));
const letters = (text) => text.replace(/<[^>]+>|&lt;.*?&gt;|\W/g, "");

test.each(recorded.filter(({ service }) => service === "europepmc"))("$file is read", async (expected) => {
  const { papers, total, cursor } = await readEuropePmc(europePmcReply.parse(replyIn(expected.file)));
  expect([total, cursor !== undefined, papers.length]).toEqual([
    expected.hit_count,
    expected.has_next_cursor,
    expected.count,
  ]);
  for (const [
    n,
    { title, doi, source, licence, open_access, pmcid, has_abstract, notices },
  ] of expected.records.entries()) {
    const paper = papers[n];
    expect(paper).toMatchObject({ doi, preprint: source === "PPR", licence: licence?.toUpperCase() ?? null });
    expect(letters(paper.title)).toBe(letters(title));
    expect([paper.open !== null, paper.abstract !== ""]).toEqual([open_access === "Y" && pmcid !== null, has_abstract]);
    expect(paper.abstract).not.toMatch(/<\/?\w+>/);
    if (notices.includes("Erratum for")) expect(unfitReason(paper)).toMatch(/notice/);
  }
});

const whole = recorded.filter(({ service, records }) => service === "openalex" && records?.[0].id);

test.each(whole)("$file is read", async ({ file, records }) => {
  const reply = replyIn(file);
  const papers = await readOpenAlex(reply.meta ? openAlexReply.parse(reply).results : [openAlexWork.parse(reply)]);
  expect(papers).toHaveLength(records.length);
  for (const [n, { title, doi, type, best_oa, abstract_start }] of records.entries()) {
    expect(papers[n]).toMatchObject({ title, url: doi, preprint: type === "preprint" });
    expect(papers[n].open?.url ?? null).toBe(best_oa?.license ? best_oa.pdf_url : null);
    expect(papers[n].abstract.slice(0, abstract_start?.length)).toBe(abstract_start ?? "");
  }
});
