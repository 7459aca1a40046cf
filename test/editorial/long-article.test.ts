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
