import { expect, test } from "vitest";
import { sampleArticle } from "../format/sample-article.ts";
import { type CheckResult, checkWithOmissions, type Examiner, type Kept } from "./check.ts";
import { claimsOf } from "./claims.ts";

const DRYING = "Sample towels on a heated rail were dry after 3 hours in summer.";
const LASTING = "Sample cloths from the mill lasted for 90 washes.";
const HARM = "Two heated rails scorched the sample towels on them.";
const TEXT = [DRYING, LASTING, HARM, "Nothing more happened. ".repeat(400)].join(" ");
const WRONG = "Towels on a heated rail were dry after 3 hours all year";
const MENDED = "Towels on a heated rail were dry after 3 hours in summer";
const LASTED = "Cloths from the mill lasted for 90 washes";

/** Checks a draft whose first claim fails, and then its correction. Gives that result and the jobs that it took. */
async function corrected(sentences: string[], { omits = false, passagesSay = "supported", proposes = true } = {}) {
  const kept = new Map<string, Kept>();
  const works: any[] = [];
  const quoteFor = (claim: string) => (claim.includes("washes") ? LASTING : claim.includes("scorched") ? HARM : DRYING);
  const examiner: Examiner = {
    read: async (id) => ({ id, title: id, language: "en", paged: false, pages: [TEXT] }),
    recall: async (ids) => ids.flatMap((id) => kept.get(id) ?? []),
    keep: async (answers) => void answers.map((one) => kept.set(one.id, one)),
    async ask(question: any) {
      const work = JSON.parse((question.at?.(-1).text ?? question).split("\n")[1]);
      works.push(work);
      const verdictOn = ({ claim, kind }: any) => {
        if (work.job === "check-rest") return kind === "cited" ? passagesSay : "no_claim";
        return /all year|always/.test(claim) ? "partly" : "supported";
      };
      const rule = (one: any) => ({
        ...one,
        verdict: verdictOn(one),
        quotes: [quoteFor(one.claim)],
        evidence: [1],
        instead: proposes && one.claim.includes("all year") ? `${MENDED}.` : undefined,
        saysTheSame: one.accepted && !one.accepted.claim,
      });
      const isOmitted = omits && work.articleAlsoSays && !JSON.stringify(work).includes("scorched");
      const omissions = isOmitted ? [{ quote: HARM, point: "Two rails scorched towels." }] : [];
      return {
        language: "en",
        omissions,
        claims: work.claims.map((one: any) => ({ ...rule(one), reason: "Only in summer." })),
      } as any;
    },
  };
  const sources = [{ n: 1, id: "s_1", title: "Sample", file: "sample.pdf", retrieved: "2027-03-01" }];
  const claimsIn = (some: string[]) =>
    claimsOf(sampleArticle({ sources }, some.map((sentence) => `${sentence} [1].`).join("\n\n")));
  const check = (some: string[], before?: CheckResult) => {
    const earlier = before && { ...before, asked: claimsIn([WRONG, LASTED]) };
    return checkWithOmissions(examiner, claimsIn(some), "a_1", earlier) as Promise<CheckResult>;
  };
  const first = await check([WRONG, LASTED]);
  works.length = 0;
  const { claims, omissions } = await check(sentences, first);
  const faults = claims.filter(({ kind }) => kind === "cited").flatMap((claim) => claim.faults.map(({ code }) => code));
  return { faults, omissions, works, jobs: works.map(({ job }) => job), again: () => check(sentences) };
}

test("a mended claim and an added omission are compared with the checker's wordings and their quotes, once", async () => {
  const result = await corrected([MENDED, LASTED, "Two rails scorched towels"], { omits: true });
  expect(result).toMatchObject({ faults: [], omissions: [], jobs: ["check-rest"] });
  const [{ claims, evidence }] = result.works;
  expect(claims.find(({ claim }: any) => claim.includes("washes")).accepted.context).toContain(WRONG);
  expect(evidence[0]).toMatchObject({ quote: DRYING, quotedFor: "" });
  await result.again();
  expect(result.works).toHaveLength(1);
});

test("where the passages do not bear a claim out, or code misses its figure in them, the source decides", async () => {
  const unsure = await corrected([MENDED, LASTED], { passagesSay: "partly" });
  expect([unsure.faults, unsure.jobs.slice(0, 2)]).toEqual([[], ["check-rest", "check-source"]]);
  const wrong = await corrected([MENDED.replace("3", "7"), LASTED]);
  expect(wrong.jobs).toContain("check-source");
  expect(wrong.faults).toHaveLength(1);
});

test.for([
  ["a mended claim", [`${MENDED}, always`, LASTED]],
  ["a claim that had passed", [MENDED, `${LASTED}, always`]],
] as const)("%s that its quotes bear out, and the whole source does not, fails", async ([, sentences]) => {
  expect((await corrected([...sentences])).faults).toEqual(["UNSUPPORTED"]);
});

test("a failed claim for which the checker proposed no wording has the source read again", async () => {
  expect((await corrected([MENDED, LASTED], { proposes: false })).jobs[0]).toBe("check-source");
});

test.for([
  ["a second claim on the same quote", [MENDED, LASTED, `${MENDED} too`], false],
  ["a new claim", [MENDED, LASTED, "Nobody was scorched by anything"], false],
  ["a claim that was taken out", [MENDED], false],
  ["an omission that is still open", [MENDED, LASTED], true],
] as const)("%s has the source read again", async ([, sentences, omits]) => {
  expect((await corrected([...sentences], { omits })).jobs[0]).toBe("check-source");
});
