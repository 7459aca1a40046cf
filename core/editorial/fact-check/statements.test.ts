import { expect, test } from "vitest";
import type { CheckedClaim } from "../../../d1/schema/fact-check.ts";
import { refusal } from "../../base/refusal.ts";
import { sampleArticle } from "../format/sample-article.ts";
import { quoteIn, type Text } from "./answers.ts";
import { besideFaults } from "./beside.ts";
import { type CheckResult, checkWithOmissions, type Examiner, type Kept } from "./check.ts";
import { claimsOf } from "./claims.ts";
import { checkDefinition } from "./definition.ts";
import { checkFigures } from "./figures.ts";
import { passageOf, standsChecked } from "./standing.ts";
import { checkedTranslations } from "./translations.ts";

const DRY = "Of the sample towels 48.2% were dry by noon.";
const BURNS = "Three sample guests burned a hand on the rail.";
const TEXTS: Record<string, string> = {
  s_1: `We tested 20 sample rails. ${DRY} It is not true that the rails are safe for children. ${BURNS}`,
  s_2: "Another sample laundry tested 23 rails.",
  g_1: "A dummy treatment that looks like the real one.",
};
const textOf = (id: string, more = {}): Text => ({
  id,
  title: `Sample ${id}`,
  language: "en",
  paged: false,
  pages: [TEXTS[id]],
  record: "A. Sample · Sample Journal · 2018",
  ...more,
});

/** A checker that supports what cites with the quote on dry towels, and finds no claim in the rest, but for what `rule` says. */
function checking(rule: (claim: any, work: any) => object | false | undefined = () => ({}), textMore = {}) {
  const kept = new Map<string, Kept>();
  const asked: any[] = [];
  const examiner: Examiner = {
    read: async (id) => textOf(id, textMore),
    recall: async (ids) => ids.flatMap((id) => kept.get(id) ?? []),
    keep: async (answers) => void answers.map((one) => kept.set(one.id, one)),
    async ask(question: any, schema) {
      const work = JSON.parse((question.at(-1).text ?? question).split("\n")[1]);
      asked.push(work);
      const claims = work.claims.map((claim) => ({
        n: claim.n,
        reason: "",
        ...(work.job === "check-source"
          ? { verdict: "supported", quotes: [DRY] }
          : { verdict: claim.kind === "label" ? "no_claim" : "supported", evidence: [] }),
        ...rule(claim, work),
      }));
      if (claims.some(({ declines }) => declines)) return refusal("MODEL_REFUSED", "It declined (category: bio).");
      return schema.parse({ language: "en", claims, omissions: claims[0].omissions });
    },
  };
  const articleOf = (body: string, meta = {}) =>
    sampleArticle(
      { description: "On sample rails.", sources: Object.keys(TEXTS).map((id, n) => ({ n: n + 1, id })), ...meta },
      body,
    );
  const check = async (body: string, meta = {}) =>
    (await checkWithOmissions(examiner, claimsOf(articleOf(body, meta)), "a_1")) as CheckResult;
  const faults = async (body: string, meta = {}) =>
    (await check(body, meta)).claims.flatMap(({ text, faults }) => faults.map(({ code }) => `${code} ${text}`));
  return { examiner, asked, articleOf, check, faults };
}

test("a figure that lacks only its minus sign is refused with the two ways to mend it", () => {
  const quotes = [{ source: "s_1", quote: "The mean change was -5.2 points.", language: "en", page: null }];
  const faultsOf = (text) => checkFigures({ kind: "cited", text, language: "en" } as never, { quotes } as never).faults;
  expect(faultsOf("Pain | 5.2 points")[0].message).toMatch(/without its minus sign: keep the sign, or say in words/);
  expect(faultsOf("Pain | 5.3 points")[0].message).toBe("The number 5.3 stands in none of its quotes.");
  expect(faultsOf("Pain | one point")[0].message).toBe("The number one stands in none of its quotes.");
  expect([...faultsOf("Pain | −5.2 points"), ...faultsOf("Pain fell by 5.2 points")]).toEqual([]);
});

const ROUNDED = { figures: [{ figure: "almost 50%", how: "rounded", from: ["48.2%"] }] };
const ALMOST = "Almost 50% were dry [1].";

test("a rounded figure needs the checker to name its source, on a second try if need be, and keeps its working", async () => {
  expect(await checking().faults(ALMOST)).toEqual(["NUMBER_MISSING Almost 50% were dry."]);
  const { claims } = await checking((claim) => claim.yourLastAnswerFailed && ROUNDED).check(ALMOST);
  expect(claims[2]).toMatchObject({
    kind: "cited",
    faults: [],
    working: [{ figure: "Almost 50%", how: "rounded", shown: "48.2% ≈ 50%" }],
  });
});

test("figures of two sources are added in the closing question", async () => {
  const { check } = checking((claim, { job, source }) =>
    job === "check-source"
      ? { verdict: "partly", quotes: [source === "Sample s_1" ? "We tested 20 sample rails." : TEXTS.s_2] }
      : claim.kind === "cited" && {
          figures: [
            { figure: "43", how: "sum", from: ["20", "23"] },
            { figure: "two", how: "count", from: [] },
          ],
        },
  );
  const { faults, working } = (await check("The two trials had 43 rails [1][2].")).claims[2];
  expect([faults, working.map(({ shown }) => shown)]).toEqual([[], ["2", "20 + 23 = 43"]]);
});

test("a source's stored year is evidence", async () => {
  const { check, faults } = checking(() => ({ quotes: ["Sample Journal · 2018"] }));
  expect((await check("It appeared in 2018 [1].")).claims[2]).toMatchObject({ faults: [], quotes: [{ record: true }] });
  expect(await faults("It appeared in 2019 [1].")).toHaveLength(1);
});

test("the keyword, the slug and an alt text bring no figure of their own", async () => {
  const { check, faults } = checking();
  const body = "Of the towels 48.2% were dry [1].";
  expect(await faults(body, { slug: "48-2-percent-dry", keyword: "48.2% dry" })).toEqual([]);
  expect(await faults(body, { slug: "rail-kills-340", keyword: "99 dead" })).toEqual([
    "NUMBER_MISSING 99 dead",
    "NUMBER_MISSING rail-kills-340",
  ]);
  const { claims } = await check(body);
  const alt = (text: string) => besideFaults({ place: "alt", text }, "en", claims).length;
  expect([alt("Two towels on a rail"), alt("340 towels"), alt("Forty towels")]).toEqual([0, 1, 1]);
});

test("a character that reverses text fails its sentence, since it reaches into the next", async () => {
  expect(await checking().faults("They were dry\u202e [1]. Of them 48.2% were [1].")).toEqual([
    "REORDERED They were dry\u202e.",
  ]);
});

test.each([
  [
    "It rained. It is not true that rails are safe, we found. It ended.",
    "It is not true that rails are safe, we found.",
  ],
  ["Results\n\nBy Dr. Sample, rails are safe\n\nMethods", "By Dr. Sample, rails are safe"],
  ["These are myths:\n\nAll rails are safe. Next.", "These are myths: All rails are safe."],
  [
    "Kind | Week 1 | hooks are not\nKind, by Dr. No. Two | Week 6 | rails are safe\nKind | Week 9 | 4",
    "Kind, by Dr. No. Two | Week 6 | rails are safe",
  ],
  ["Kind | Week 1 | 3\nWe doubt\nthat rails are safe\nKind | Week 9 | 4", "We doubt that rails are safe"],
  ["Nobody says that\n\nrails are safe.", "Nobody says that rails are safe."],
  [
    `${"cell ".repeat(300)}rails are safe ${"cell ".repeat(300)}`,
    expect.stringMatching(/^… (cell ){119}rails are safe (cell )+…$/),
  ],
])("a quote is widened to its sentences (%#)", (text, passage) => {
  expect(passageOf(quoteIn(textOf("s_1", { pages: [text] }), "rails are safe", "en"))).toEqual(passage);
});

test("a quote that is cut out of a denial is judged again as a whole sentence", async () => {
  const { faults } = checking(({ kind }, { job, evidence }) =>
    job === "check-source"
      ? { quotes: ["the rails are safe for children"] }
      : kind === "cited" && evidence[0].quote.startsWith("It is not true") && { verdict: "contradicted" },
  );
  expect(await faults("Rails are safe for children [1].")).toEqual(["CONTRADICTED Rails are safe for children."]);
});

test("a title may use a figure from the rest of a quote's sentence, since the closing question shows that", async () => {
  const { faults } = checking(({ claim }, { job }) =>
    job === "check-source"
      ? { quotes: ["were dry by noon. It is not true"] }
      : claim.includes("%") && { verdict: "supported", evidence: [1] },
  );
  expect(await faults("Many were dry [1].", { title: "48.2% dry" })).toEqual([]);
});

test("an explanation rests on its entry, costs no question of its own, and only defines", async () => {
  const { asked, check, faults } = checking(({ claim }) => claim.includes("cures") && { verdict: "not_a_definition" });
  expect((await check("A placebo is a dummy [3].")).claims[2]).toMatchObject({
    kind: "explained",
    faults: [],
    quotes: [{ quote: `Sample g_1: ${TEXTS.g_1}` }],
  });
  expect(asked.map(({ job }) => job)).toEqual(["check-rest"]);
  expect(await faults("A placebo cures colds [3]. It helps 30% [3].")).toEqual([
    "NOT_A_DEFINITION A placebo cures colds.",
    "NUMBER_MISSING It helps 30%.",
  ]);
});

test("a proposed entry is checked as a definition", async () => {
  const { examiner } = checking(({ onlyDefines }) => onlyDefines && { verdict: "not_a_definition" });
  const entry = { term: "Rail", text: "It dries towels faster.", language: "en", source: "s_1" };
  expect(await checkDefinition(examiner, entry)).toMatchObject([{ faults: [{ code: "NOT_A_DEFINITION" }] }]);
});

test("an assessment repeats only checked figures, and is judged again when the claims change", async () => {
  const { asked, faults } = checking(({ claim }) => (claim.includes("cheap") ? { verdict: "unsupported" } : ROUNDED));
  const verdict = (text: string, claims = ALMOST) =>
    faults(`${claims}\n\n## Verdict\n\n> [!assessment low]\n> ${text}`);
  expect(await verdict("Almost 50% is little.")).toEqual([]);
  expect(await verdict("All of 50% is much.")).toEqual(["NUMBER_MISSING All of 50% is much."]);
  expect(await verdict("Rails are cheap.")).toEqual(["UNSUPPORTED Rails are cheap."]);
  await verdict("Almost 50% is little.", `${ALMOST} It was noon [1].`);
  expect(asked.at(-1)).toMatchObject({
    assessment: ["Almost 50% is little."],
    claims: expect.arrayContaining([expect.objectContaining({ kind: "assessment", certainty: "low" })]),
  });
});

test("a claim may say that a source is silent, if it denies something and all of the source was read", async () => {
  const silent = (_, { job }) => job === "check-source" && { verdict: "silent", quotes: [] };
  const body = "The paper does not say who paid [1].";
  expect((await checking(silent).check(body)).claims[2]).toMatchObject({ faults: [], silent: ["s_1"] });
  expect(await checking(silent, { abridged: true }).faults(body)).toHaveLength(1);
  expect(await checking(silent).faults("A rail maker paid [1].")).toHaveLength(1);
});

test("an omission needs a real quote, and stays until the source is asked about again", async () => {
  const omissions = [
    { point: "Guests were burned.", quote: BURNS },
    { point: "Guests died.", quote: "Some sample guests died on the rail." },
  ];
  const { asked, check } = checking(({ claim }) => (claim.includes("burn") ? { quotes: [BURNS] } : { omissions }));
  const body = "Many were dry [1].";
  const found = [{ point: "Guests were burned.", quote: { source: "s_1", quote: BURNS } }];
  expect([(await check(body)).omissions, (await check(body)).omissions]).toMatchObject([found, found]);
  expect((await check(`${body} Guests got burns [1].`)).omissions).toEqual([]);
  const onSource = asked.filter(({ job }) => job === "check-source");
  expect(onSource.map(({ articleAlsoSays }) => articleAlsoSays.slice(1))).toEqual([[], ["Many were dry."]]);
});

test("a source that the model declines is named and asked about once, and the others are checked", async () => {
  const { asked, articleOf, check } = checking((_, { source }) => ({ declines: source === "Sample s_2" }));
  const body = "Many were dry [1]. Others tried too [2].";
  const { claims } = await check(body);
  expect(claims.slice(2, 4).map(({ faults }) => faults)).toEqual([
    [],
    [{ code: "DECLINED", message: expect.stringMatching(/"Sample s_2".*category: bio/) }],
  ]);
  expect(asked.map(({ source, job }) => source ?? job)).toEqual(["Sample s_1", "Sample s_2", "check-rest"]);
  expect(standsChecked(articleOf(body), claims)).toBe(false);
});

test("a check of an earlier stored format still holds for its wording, but not for a figure in the slug", async () => {
  const { articleOf, check } = checking();
  const body = "Many were dry [1].";
  const stored = (await check(body)).claims
    .slice(0, 3)
    .map(({ text, markers, quotes }, n): CheckedClaim => ({ key: `k_${n}`, text, markers, quotes, faults: [] }));
  const articles = [articleOf(body), articleOf("All were dry [1]."), articleOf(body, { slug: "kills-340" })];
  expect(articles.map((article) => standsChecked(article, stored))).toEqual([true, false, false]);
});

test("a translation is kept only with the same figures and the checker's word", async () => {
  const texts = [
    "48,2 % waren trocken.",
    "84,2 % waren trocken.",
    "Einige waren trocken.",
    "48,2 % waren nass.",
    "48,2 % trocken.",
  ];
  const translator: any = async () => ({ translations: texts.map((text, n) => ({ n: n + 1, text })) });
  const checker: any = async () => ({ translations: [1, 2, 3, 4].map((n) => ({ n, faithful: n < 4 })) });
  const passages = texts.map(() => ({ text: "48.2% were dry.", language: "en" }));
  expect(await checkedTranslations({ translator, checker }, passages, "de")).toEqual([texts[0], "", "", "", ""]);
});
