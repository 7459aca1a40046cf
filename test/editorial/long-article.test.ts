import { expect, test } from "vitest";
import { storedArticle } from "../../core/transfer/portable-article.ts";
import { release } from "../site/support.ts";
import { LINEN, studiesDesk } from "./support.ts";

const CLAIMS = 600;
const word = (n: number) => `${n}`.replace(/\d/g, (digit) => "bcdfghjklm"[Number(digit)]);

test("12,000 words with 600 claims and two long quotes for each go live, and can be opened again", async () => {
  const { desk, scripts, source, commission, approve, queued } = await studiesDesk();
  const quotes = ["first", "second"].map((which) => `The ${which} cloth was${" soft and dry and warm".repeat(25)}.`);
  const paper = await source({ text: [LINEN.text, ...quotes].join(" ") });
  const body = Array.from(
    { length: CLAIMS },
    (_, n) => `Cloth ${word(n)} felt${" good to the hand".repeat(4)} too [@${paper}].${n % 10 === 9 ? "\n\n" : " "}`,
  ).join("");
  scripts["check-source"] = (answer, { claims }) => ({
    ...answer,
    claims: claims.map(({ n }) => ({ n, quotes, reason: "", verdict: "supported" })),
  });
  // No writer's answer may be so long, so it comes as an edit.
  await commission("Soft cloths", [paper], `${LINEN.sentence} [@${paper}].`);
  const { revision, view } = await desk.call("article_show", { id: "soft-cloths" });
  await desk.call("article_edit", {
    id: "soft-cloths",
    revision,
    text: view.editable.replace(/\n\n.*/s, `\n\n${body}`),
  });
  await desk.drain();
  await approve("article");
  const { evidence } = storedArticle(await queued()).meta;
  expect(
    evidence?.filter((statement) => statement.quotes.map(({ text }) => text).join() === quotes.join()),
  ).toHaveLength(CLAIMS);

  await release(desk);
  const page = await (await desk.visit("/articles/soft-cloths/")).text();
  expect(page.split(quotes[1])).toHaveLength(CLAIMS + 1);
  expect(await desk.call("article_show", { id: "soft-cloths" })).toMatchObject({ state: "live" });
});

test("an article that would not fit with its quotes is refused before anybody is asked to approve it", async () => {
  const { desk, scripts, source, commission } = await studiesDesk();
  // Three bytes a letter, and a whole sentence is kept around each quote.
  const sentences = ["one", "two", "three", "four"].map((which) => `Cloth ${which} was ${"ḃḋḟḣṁṗṡṫ ".repeat(70)}soft.`);
  const paper = await source({ text: [LINEN.text, ...sentences].join("\n\n") });
  const quotes = sentences.map((sentence) => sentence.slice(0, sentence.indexOf(" ", 25)));
  scripts["check-source"] = (answer, { claims }) => ({
    ...answer,
    claims: claims.map(({ n }) => ({ n, quotes, reason: "", verdict: "supported" })),
  });
  const body = Array.from({ length: 260 }, (_, n) => `Cloth ${word(n)} felt good [@${paper}].`).join("\n\n");
  const id = await commission("Soft cloths", [paper], body);
  expect(await desk.call("assignment_show", { id })).toMatchObject({
    stage: "check",
    stuck: expect.stringContaining("Split it into two articles"),
  });
  expect(await desk.list("approval_list")).toMatchObject([{ kind: "escalation" }]);
});
