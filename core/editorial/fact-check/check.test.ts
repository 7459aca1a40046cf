import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { CheckedClaim } from "../../../d1/schema/fact-check.ts";
import { refusal } from "../../base/refusal.ts";
import { writeArticle } from "../format/article-file.ts";
import { sampleArticle } from "../format/sample-article.ts";
import { checkArticle } from "../guards/check-article.ts";
import { polishFindings } from "../guards/polish.ts";
import { checkClaims, type Examiner, type Kept } from "./check.ts";
import { claimsOf } from "./claims.ts";
import { standsChecked } from "./standing.ts";

const SEEDED = { seed: 4, numRuns: 60 };
const THINGS = ["towels", "sheets", "shirts", "socks", "aprons", "gloves"];

interface Fact {
  source: number;
  quote: string;
  claim: string;
}

/** Facts from an English and a German source, retold in English, and one of them to tamper with. */
const stories = fc
  .record({
    values: fc.uniqueArray(fc.integer({ min: 11, max: 98 }), { minLength: 4, maxLength: 6 }),
    victim: fc.nat(3),
  })
  .map(({ values, victim }) => ({
    victim,
    facts: values.map((value, n): Fact => {
      const source = (n % 2) + 1;
      const quote =
        source === 1
          ? `Drying the ${THINGS[n]} took ${value}.5 minutes on average.`
          : `Das Trocknen der ${THINGS[n]} dauerte im Mittel ${value},5 Minuten.`;
      return { source, quote, claim: `The ${THINGS[n]} were dry after ${value}.5 minutes.` };
    }),
  }));

const reference = (n: number) => ({
  n,
  id: `s_${n}`,
  title: `Sample ${n}`,
  file: "sample.pdf",
  retrieved: "2027-03-01",
});
const bodyOf = (facts: Fact[]) => facts.map(({ claim, source }) => `${claim} [${source}]`).join(" ");
const articleOf = (body: string, meta = {}) =>
  sampleArticle(
    {
      description: "How long some sample laundry takes to dry, by the kind of cloth.",
      sources: [reference(1), reference(2)],
      ...meta,
    },
    body,
  );

/** A checker that gives one verdict to everything cited, with the quotes that it is told to, and records what it is sent. */
function examinerFor(
  facts: Fact[],
  {
    verdict = "supported",
    rest = "no_claim",
    quotes = (fact?: Fact): string[] | undefined => [fact?.quote ?? ""],
  } = {},
) {
  const kept = new Map<string, Kept>();
  const asked: { job: string; source?: string; claims: { n: number; claim: string }[] }[] = [];
  const examiner: Examiner = {
    read: async (id) => ({
      id,
      title: id,
      language: id === "s_1" ? "en" : "de",
      paged: true,
      pages: [
        "A title page.",
        facts
          .filter(({ source }) => id === `s_${source}`)
          .map(({ quote }) => quote)
          .join(" "),
      ],
    }),
    recall: async (ids) => ids.flatMap((id) => kept.get(id) ?? []),
    keep: async (answers) => void answers.map((one) => kept.set(one.id, one)),
    async ask(question: any, schema) {
      const work = JSON.parse((question.at(-1).text ?? question).split("\n")[1]);
      asked.push(work);
      const claims = work.claims.flatMap(({ n, claim }) => {
        if (work.job === "check-rest")
          return { n, reason: "", verdict: rest, evidence: rest === "no_claim" ? [] : [1] };
        const given = quotes(
          facts.find((fact) => claim.includes(fact.claim.split(" ")[1]) && work.source === `s_${fact.source}`),
        );
        return given ? { n, reason: "", verdict, quotes: given } : [];
      });
      return schema.parse({ language: "en", claims });
    },
  };
  const check = async (body = bodyOf(facts), meta = {}) =>
    (await checkClaims(examiner, claimsOf(articleOf(body, meta)))) as CheckedClaim[];
  return { examiner, asked, check };
}

const faultsOf = (checked: CheckedClaim[]) => checked.flatMap(({ faults }) => faults.map(({ code }) => code));
const [SAMPLE] = await fc.sample(stories, { seed: 1, numRuns: 1 });

test("true claims pass across languages, and each citation gets its own quote and page", async () => {
  await fc.assert(
    fc.asyncProperty(stories, async ({ facts }) => {
      const checked = await examinerFor(facts).check();
      expect(faultsOf(checked)).toEqual([]);
      expect(checked.filter(({ kind }) => kind === "cited")).toMatchObject(
        facts.map(({ source, quote }, n) => ({ markers: [n], quotes: [{ source: `s_${source}`, quote, page: 2 }] })),
      );
    }),
    SEEDED,
  );
});

describe.for(["supported", "no_claim"])("with a checker that answers %s to everything", (verdict) => {
  const plantedQuotes: Record<string, [string, (fact: Fact, other: Fact) => string[] | undefined]> = {
    "an invented quote": ["QUOTE_NOT_FOUND", ({ quote }) => [quote.replace(" ", " really ")]],
    "an invented quote beside a real one": ["QUOTE_NOT_FOUND", ({ quote, claim }) => [quote, claim]],
    "a quote from another source": ["QUOTE_NOT_FOUND", (_, other) => [other.quote]],
    "a trivial quote": ["TRIVIAL_QUOTE", ({ quote }) => [/[\d.,]+5 \w+/.exec(quote)?.[0] ?? ""]],
    "no quote": ["NO_QUOTE", () => []],
    "no verdict": ["NO_VERDICT", () => undefined],
  };
  test.for(Object.entries(plantedQuotes))("%s is caught", async ([, [code, plant]]) => {
    await fc.assert(
      fc.asyncProperty(stories, async ({ facts, victim }) => {
        const quotes = (fact?: Fact) => (fact === facts[victim] ? plant(fact, facts[victim ^ 1]) : [fact?.quote ?? ""]);
        const checked = await examinerFor(facts, { verdict, quotes }).check();
        expect(faultsOf(checked.filter(({ text }) => text === facts[victim].claim))).toEqual([code]);
        expect(standsChecked(articleOf(bodyOf(facts)), checked)).toBe(false);
      }),
      SEEDED,
    );
  });

  test("a changed number and a dropped marker are caught, as is a number in the title", async () => {
    await fc.assert(
      fc.asyncProperty(stories, fc.constantFrom(".6", "0.5", "5"), async ({ facts, victim }, ending) => {
        const { claim, source } = facts[victim];
        const { check } = examinerFor(facts, { verdict, rest: verdict });
        const changed = claim.replace(".5", ending);
        const failed = async (body: string, meta = {}) =>
          (await check(body, meta)).filter(({ faults }) => faults.length > 0).map(({ text }) => text);
        expect(await failed(bodyOf(facts).replace(claim, changed))).toContain(changed);
        expect(await failed(bodyOf(facts).replace(`${claim} [${source}]`, claim))).toContain(claim);
        expect(await failed(bodyOf(facts), { title: "Dry in 7 minutes" })).toContain("Dry in 7 minutes");
      }),
      SEEDED,
    );
  });
});

test("the guards, which ask no checker, catch a polisher's changed number, marker, link or table, and a link to a draft", async () => {
  await fc.assert(
    fc.asyncProperty(stories, async ({ facts, victim }) => {
      const { claim, source } = facts[victim];
      const body = `${bodyOf(facts)} See [more](/articles/live/).\n\n| Cloth | Result |\n|---|---|\n| Linen | dry [1] |`;
      const codes = (after: string) => polishFindings(body, after).map(({ code }) => code);
      expect(codes(body.replace("were dry", "had dried"))).toEqual([]);
      expect(codes(body.replace(claim, claim.replace(".5", ".6")))).toContain("NUMBER_CHANGED");
      expect(codes(body.replace(`${claim} [${source}]`, claim))).toContain("CITATION_CHANGED");
      expect(codes(body.replace("/live/", "/other/"))).toContain("LINK_CHANGED");
      expect(codes(body.replace("| dry", "| damp"))).toContain("TABLE_CHANGED");
      const links = (text: string) =>
        checkArticle(writeArticle(articleOf(text)), { livePaths: new Set(["/articles/live/"]) }).map(
          ({ code }) => code,
        );
      expect([links(body), links(body.replace("/live/", "/draft/"))]).toEqual([[], ["DEAD_LINK"]]);
    }),
    SEEDED,
  );
});

test("each source is sent once, and after an edit only the changed claim and what may refer to it", async () => {
  const { asked, check } = examinerFor(SAMPLE.facts);
  await check();
  expect(asked.splice(0).map(({ source, job }) => source ?? job)).toEqual(["s_1", "s_2", "check-rest"]);
  await check();
  expect(asked).toEqual([]);
  const last = SAMPLE.facts.at(-1);
  const sent = () => asked.splice(0).flatMap(({ claims }) => claims.map(({ claim }) => claim));
  const changed = last.claim.replace("were dry", "had dried");
  await check(bodyOf(SAMPLE.facts).replace(last.claim, changed));
  expect(sent()).toEqual([changed]);
  await check(bodyOf(SAMPLE.facts).replace(last.claim, `Prices rose. ${last.claim}`));
  expect(sent()).toEqual([last.claim, "Prices rose."]);
});

test("a check that breaks off has not passed, and goes on without paying again", async () => {
  const { examiner, asked, check } = examinerFor(SAMPLE.facts);
  const ask = examiner.ask;
  examiner.ask = async (question, schema) =>
    asked.length === 1 ? refusal("MODEL_UNAVAILABLE", "Down.") : ask(question, schema);
  expect(await check()).toMatchObject({ code: "MODEL_UNAVAILABLE" });
  examiner.ask = ask;
  expect(faultsOf(await check())).toEqual([]);
  expect(asked.map(({ source, job }) => source ?? job)).toEqual(["s_1", "s_2", "check-rest"]);
});

test("a claim that two sources each bear out in part needs a verdict on them together", async () => {
  const [first, second] = SAMPLE.facts;
  const body = `${first.claim.slice(0, -1)}, and ${second.claim.toLowerCase()} [1][2]`;
  const outcome = async (rest: string) =>
    faultsOf((await examinerFor(SAMPLE.facts, { verdict: "partly", rest }).check(body)).slice(2, 3));
  expect([await outcome("supported"), await outcome("partly"), await outcome("no_claim")]).toEqual([
    [],
    ["UNSUPPORTED"],
    ["UNSUPPORTED"],
  ]);
});

test("a fact without a citation is a finding even if the evidence bears it out", async () => {
  const checked = await examinerFor(SAMPLE.facts, { rest: "supported" }).check(
    `${bodyOf(SAMPLE.facts)} Linen dries fastest.`,
  );
  expect(faultsOf(checked)).toEqual(["UNCITED"]);
});
