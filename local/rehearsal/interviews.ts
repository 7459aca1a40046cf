import { privateDetailIn } from "../../core/directory/profiles/private-details.ts";
import type { Writing } from "../../d1/schema/interviews.ts";
import { type ReadSource, sentencesOf } from "./assemble-draft.ts";
import { calling, callsOf, finishing, finishingAfter, offers, type Role, workOf } from "./conversation.ts";
import { playing } from "./jobs.ts";

const PAGES = 4;
const GERMAN = /\b(und|ich|wir|nicht|gerne?|fragen)\b/i;

const wishes = playing<{ mail: string }>("interview-wishes", ({ mail }) => ({
  agrees: !/hear more|mehr erfahren/i.test(mail),
  questions: Number(/(\d+) (fragen?|questions?)/i.exec(mail)?.[1]) || null,
  form: /per du|first names/i.test(mail) ? "informal" : null,
  language: GERMAN.test(mail) ? "de" : "en",
  questionsOn: /(?<!before |vor dem )\d{4}-\d\d-\d\d/.exec(mail)?.[0] ?? null,
  publishOn: /(?<=before |vor dem )\d{4}-\d\d-\d\d/.exec(mail)?.[0] ?? null,
}));

/** Reads the home page and the first few others, and notes their first sentences. */
const researcher: Role = {
  plays: (request) => offers(request, "interview_notes"),
  answer(request) {
    const {
      home = "",
      pages = [],
      maxWords = 0,
    } = workOf<{ home: string; pages: string[]; maxWords: number }>(request) ?? {};
    const [submitted] = callsOf(request, "interview_notes");
    if (submitted) return finishingAfter(submitted);
    const reads = callsOf<ReadSource>(request, "web_read");
    if (reads.length === 0)
      return calling(...[home, ...pages.slice(0, PAGES)].map((url): [string, unknown] => ["web_read", { url }]));
    const found = reads.flatMap(({ output }) =>
      output
        ? sentencesOf(output.text, 4).map((quote) => ({ source: output.id, quote, point: "An opening sentence." }))
        : [],
    );
    const wordsUpTo = (n: number) =>
      found.slice(0, n + 1).flatMap(({ point, quote }) => `${point} ${quote}`.split(/\s+/)).length;
    const notes = found.filter((_, n) => wordsUpTo(n) <= maxWords);
    return notes.length > 0
      ? calling(["interview_notes", { notes }])
      : finishing("failed", "The site has no sentences.");
  },
};

interface Commission {
  organisation: string;
  language: string;
  form: string;
  count: number;
  notes: { n: number; quote: string }[];
}

/** Asks about the longest word of each note, then about the second longest, and so on. */
const questions = playing<Commission>("interview-questions", ({ organisation, language, form, count, notes }) => {
  const ranked = notes.flatMap(({ n, quote }) =>
    (quote.match(/\p{L}{5,}/gu) ?? [])
      .toSorted((a, b) => b.length - a.length)
      .map((detail, rank) => ({ note: n, detail, rank })),
  );
  const chosen: typeof ranked = [];
  for (const one of ranked.toSorted((a, b) => a.rank - b.rank)) {
    const taken = [organisation, ...chosen.map(({ detail }) => detail)].join(" ").toLowerCase();
    if (chosen.length < count && !taken.includes(one.detail.toLowerCase())) chosen.push(one);
  }
  const opening =
    language === "de" ? `Was ${form === "informal" ? "verbindest du" : "verbinden Sie"} mit` : "What do you mean by";
  return { questions: chosen.map(({ note, detail }) => ({ note, detail, text: `${opening} «${detail}»?` })) };
});

interface Material extends Pick<Commission, "organisation" | "language"> {
  categories: { slug: string }[];
  questions: { n: number; text: string }[];
  writings: Writing[];
  mustWrite: boolean;
}

/** Takes each paragraph that starts with a question's number, or follows the quoted question, as its answer. A later one replaces an earlier. */
const writer = playing<Material>(
  "interview-text",
  ({ organisation, language, categories, questions, writings, mustWrite }) => {
    const typed = writings.map(({ text }) => text.replace(/^> (\d+[.)] ).*\n(?:>.*\n)*\s*(?:\[\w+\] )?/gm, "$1"));
    const numbered = typed.flatMap((text) => [...text.matchAll(/^(\d+)[.)] (.+(?:\n(?!\d+[.)] ).+)*)/gm)]);
    const answers = questions.flatMap(({ n }) => {
      const passage = numbered.findLast(([, number]) => Number(number) === n)?.[2];
      return passage && !privateDetailIn(passage) ? [{ question: n, passages: [passage] }] : [];
    });
    const [title, introduction] =
      language === "de"
        ? [
            `Im Gespräch mit ${organisation}`,
            `${organisation} beantwortet unsere Fragen zur eigenen Arbeit, in eigenen Worten.`,
          ]
        : [
            `In conversation with ${organisation}`,
            `${organisation} answers our questions about its work, in its own words.`,
          ];
    const moreToCome = !mustWrite && answers.length < questions.length;
    const labels = { title, description: introduction.slice(0, 160) };
    return { ...labels, category: categories[0]?.slug, moreToCome, introduction, answers };
  },
);

export const interviewsRoles: Role[] = [wishes, researcher, questions, writer];
