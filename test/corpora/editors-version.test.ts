import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { QUOTES, quoteIn } from "../../core/editorial/fact-check/answers.ts";
import { passageOf } from "../../core/editorial/fact-check/standing.ts";
import { articleParts } from "../../core/editorial/format/article-file.ts";
import { upload } from "../corpus/papers.ts";
import { studiesDesk } from "../editorial/support.ts";
import { dataFile } from "./data.ts";
import { ANSWERS, BRAIN, MANGOSTEEN, RECORD, TEA } from "./editors-checker.ts";

const EXPLANATIONS = {
  Insulinresistenz: "Insulinresistenz bedeutet, dass die Körperzellen nur noch schwach auf das Hormon reagieren",
  Untergruppe: "Solche Funde in kleinen Untergruppen sind oft Zufall",
};
const VERDICT = "Unser Fazit:";

const reportOf = (name: string) => readFileSync(dataFile("claims-trials", `files/${name}.txt`), "utf8");
const answerTo = (claim: string) => Object.entries(ANSWERS).find(([start]) => claim.startsWith(start))?.[1] ?? [];
const figuresOf = (claim: string) => answerTo(claim).filter((part) => typeof part !== "string");

function quotesFor(claim: string, name: string): string[] {
  const source = { id: name, title: name, language: "en", paged: false, pages: [reportOf(name)] };
  return answerTo(claim).flatMap((words) => {
    if (words === RECORD) return `${name} · 2018`;
    const found = typeof words === "string" && quoteIn(source, words, "en");
    return found
      ? passageOf(found)
          .slice(0, QUOTES.maxCharacters)
          .replace(/(?<=.{590}) .*/, "")
      : [];
  });
}

test("the editor's version goes live without an overrule, with its explanations in the glossary and its verdict in the block", async () => {
  const { desk, scripts, commission, approve, jobs, queued } = await studiesDesk({ language: "de" });
  const { fields, body: written } = articleParts(readFileSync(dataFile("faults", "files/editors-version.md"), "utf8"));
  let body = written.replace(VERDICT, `> [!assessment very-low]\n> ${VERDICT}`);
  const papers: string[] = [];
  for (const name of [MANGOSTEEN, TEA, BRAIN]) {
    const [{ id }] = (await desk.call("source_add", { file: await upload(desk, `${name}.txt`, reportOf(name)) })).items;
    await desk.person("source_edit", { id, title: name, year: 2018, authors: name });
    body = body.replaceAll(name, id);
    papers.push(id);
  }
  for (const [term, sentence] of Object.entries(EXPLANATIONS)) {
    await desk.person("glossary_add", { term, definition: `${sentence}.` });
    body = body.replace(sentence, `$& [@${(await desk.call("glossary_show", { id: term })).sourceId}]`);
  }
  scripts["check-source"] = (_, { source, claims }) => ({
    language: "en",
    claims: claims.map(({ n, claim, citesOthersToo }) => {
      const verdict = citesOthersToo ? "partly" : "supported";
      return { n, quotes: quotesFor(claim, source), figures: figuresOf(claim), reason: "", verdict };
    }),
  });
  scripts["check-rest"] = (_, { evidence, claims }) => ({
    claims: claims.map(({ n, claim, kind }) => {
      const insulin = evidence.find(({ quote }) => quote.includes("Insulin levels at 26 weeks")).n;
      const verdict = kind === "uncited" && claim.endsWith("?") ? "no_claim" : "supported";
      return { n, evidence: [insulin], figures: figuresOf(claim), reason: "", verdict };
    }),
  });
  const { title, description, keyword } = fields;
  await commission("Drei Mittel", papers, body, { title, description, keyword, slug: "wenig-gesicherter-nutzen" });

  expect(jobs("correct").flatMap(({ findings }) => findings)).toEqual([]);
  expect(jobs("check-source")).toHaveLength(papers.length);
  await desk.person("person_name", { name: "Sample Editor" });
  await approve("assessment");
  const page = await queued();
  expect(page).not.toContain("overruled");
  for (const working of ["−53,2 % ≈ −50 %", "−0,88 kg = −880 g ≈ −900 g", "38 + 39 + 37 = 114", "Sample Editor"])
    expect(page).toContain(working);
});
