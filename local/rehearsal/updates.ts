import type { Draft } from "../../core/editorial/draft.ts";
import { escaped } from "../../core/editorial/escaped.ts";
import { termsIn } from "../../core/editorial/updates/subjects.ts";
import { canStand, claimsIn, languageOf, sentencesOf } from "./assemble-draft.ts";
import type { Role } from "./conversation.ts";
import { jobOf, playing } from "./jobs.ts";

const DENIAL = /\b(?:not|no|nicht|kein\w*)\b/i;
/** The share of a claim's telling words that a sentence needs in order to be about the same. */
const SAME_MATTER = 0.7;
const SAME_SUBJECT = 4;

/** Without words of its own, a short article would be refused as a copy. */
const ADDED = "Here a rehearsal copies from a new source.";

const termsOf = (text: string) => new Set(termsIn(text));

function isAbout(sentence: string, claim: string): boolean {
  const terms = termsOf(claim);
  return terms.size >= 3 && terms.intersection(termsOf(sentence)).size >= SAME_MATTER * terms.size;
}

interface Comparing {
  paper: { title: string; text: string };
  articles: { n: number; title: string; cites: string[]; claims: { n: number; claim: string }[] }[];
}

/** A sentence that denies a claim in the claim's own words contradicts it. A title with four of the article's words extends it. */
const comparer = playing<Comparing>("compare", ({ paper, articles }) => {
  const sentences = sentencesOf(paper.text, 60);
  return {
    articles: articles.map(({ n, title, cites, claims }) => {
      const pairs = claims.flatMap((one) =>
        sentences.filter((quote) => isAbout(quote, one.claim)).map((quote) => ({ ...one, quote })),
      );
      const denied = pairs.find(({ claim, quote }) => DENIAL.test(quote) !== DENIAL.test(claim));
      const [found = { n: null, quote: sentences[0] }] = denied ? [denied] : pairs;
      const shared = termsOf(paper.title).intersection(termsOf([title, ...cites].join(" "))).size;
      const [verdict, reason] = denied
        ? ["contradicts", "A sentence of the paper denies this claim."]
        : pairs.length > 0
          ? ["confirms", "A sentence of the paper says the same."]
          : shared >= SAME_SUBJECT
            ? ["extends", "Its title names the article's subject."]
            : ["unrelated", "It only shares a few words."];
      return { n, verdict, reason: `${reason} A rehearsal goes by words alone.`, claim: found.n, quote: found.quote };
    }),
  };
});

interface Updating {
  language: string;
  draft: Draft;
  newEvidence?: { source: string; claim?: string; quote?: string }[];
  sources: { id: string; notes?: { quote: string }[] }[];
}

/** Puts a sentence of each new source after the paragraph with the claim that it bears on, or at the end. */
const updater = playing<Updating>("correct", ({ draft, newEvidence = [], sources, language }) => {
  const paragraphs = draft.body.trim().split(/\n{2,}/);
  for (const { source, claim = "", quote: found } of newEvidence) {
    const noted = sources.find(({ id }) => id === source)?.notes?.map(({ quote }) => quote) ?? [];
    const quote = [found ?? "", ...noted].find((quote) =>
      canStand({ source, quote }, { ours: language, theirs: [languageOf(quote)] }),
    );
    const at = paragraphs.findIndex((paragraph) => claimsIn(paragraph, language).includes(claim));
    if (quote) paragraphs.splice(at < 0 ? paragraphs.length : at + 1, 0, `${ADDED} ${escaped(quote)} [@${source}]`);
  }
  return { ...draft, body: paragraphs.join("\n\n"), reply: "A rehearsal only adds a sentence of each new source." };
});

export const updateRoles: Role[] = [
  comparer,
  { ...updater, plays: (request) => updater.plays(request) && jobOf<Updating>(request)?.newEvidence !== undefined },
];
