import { splitClaims } from "../../core/editorial/claims/split.ts";
import { writeArticle } from "../../core/editorial/format/article-file.ts";
import { sampleArticle } from "../../core/editorial/format/sample-article.ts";

const ENGLISH = {
  title: "Heated rails probably dry towels twice as fast",
  description: "In two invented trials, sample towels dried in about 3 hours on a rail, and in about 6 on a hook.",
  term: ["Randomised trial", "A study in which chance decides who gets which treatment."],
  overruled: "Most guests prefer a warm towel.",
  body: `Sample towels on a heated rail were dry after about 3 hours [1]. On a hook they took twice as long [1]. Two of 48 rails scorched a towel [1]. A second trial found much the same [1][3].

> [!assessment moderate]
> A rail probably dries towels faster. Whether that is worth the power, these trials cannot say.

## Who was studied, and when?

FILLER A randomised trial is a study in which chance decides who gets which treatment [2].

| Where the towel hung | Time until dry |
|---|--:|
| Heated rail | 3.1 h [1] |
| Cold rail | 4.8 h [1] |
| Hook | 6.2 h [1] |

## What went wrong

FILLER Most guests prefer a warm towel. The trials do not report who paid for them [3].

## How far the results carry

FILLER

FILLER`,
  filler: "The sample households weighed each towel in the morning and again at noon, all through one winter [1]. ",
  quote: {
    language: "de",
    before: "Im Mittel ",
    text: "waren die Tücher nach 3,1 Stunden trocken",
    after: ", am Haken erst nach 6,2.",
  },
  translation: "On average the towels were dry after 3.1 hours, and on the hook only after 6.2.",
};

const GERMAN: typeof ENGLISH = {
  title: "Heizstangen trocknen Handtücher wahrscheinlich doppelt so schnell",
  description:
    "In zwei erfundenen Versuchen trockneten Mustertücher an der Stange in rund 3 Stunden, am Haken in rund 6.",
  term: ["Randomisierte Studie", "Eine Studie, in der das Los entscheidet, wer welche Behandlung erhält."],
  overruled: ENGLISH.title,
  body: `An der Heizstange waren Mustertücher nach rund 3 Stunden trocken [1]. Am Haken dauerte es doppelt so lange [1]. Zwei von 48 Stangen versengten ein Tuch [1]. Ein zweiter Versuch ergab Ähnliches [1][3].

> [!assessment low]
> Eine Stange trocknet Tücher möglicherweise schneller. Ob sich der Strom lohnt, zeigen die Versuche nicht.

## Wer wurde wann untersucht?

FILLER Eine randomisierte Studie ist eine, in der das Los über die Behandlung entscheidet [2].

## Was schiefging

FILLER

## Wie weit die Ergebnisse tragen

FILLER

FILLER`,
  filler: "Die Musterhaushalte wogen jedes Tuch am Morgen und am Mittag, einen ganzen Winter lang [1]. ",
  quote: {
    language: "en",
    before: "On average ",
    text: "the towels were dry after 3.1 hours",
    after: ", and on the hook after 6.2.",
  },
  translation: "Im Mittel waren die Tücher nach 3,1 Stunden trocken, am Haken nach 6,2.",
};

/** The file of an invented study that has every kind of statement. The German one's headline was overruled. */
export function sampleStudy(slug: string, language: string): string {
  const { title, description, term, filler, quote, translation, ...words } = language === "en" ? ENGLISH : GERMAN;
  const overruled = language === "en" ? words.overruled : title;
  const body = words.body.replaceAll("FILLER", filler.repeat(10).trim());
  const evidence = splitClaims({ meta: { title, description, language }, body })
    .filter(({ markers, text }) => markers.length > 0 || text === overruled)
    .map(({ markers, cites, place, text }, n) => ({
      markers,
      quotes: cites.includes(1) ? [{ n: 1, ...quote, page: 4, translation }] : [],
      silent: cites.includes(3) ? [3] : undefined,
      working: n < 2 ? [{ figure: "3", how: "rounded" as const, shown: "3.1 h ≈ 3 h" }] : undefined,
      overruled: text === overruled ? { place, text, by: "Ada Sample" } : undefined,
    }));
  const source = {
    retrieved: "2027-01-30",
    authors: ["Sample A", "Muster B"],
    publisher: "Sample Letters",
    year: 2026,
  };
  const sources = [
    { ...source, n: 1, id: "s_1", title: "Drying sample towels on a heated rail", doi: "10.5555/towels" },
    { n: 2, id: "g_1", title: term[0], retrieved: source.retrieved, term: { definition: term[1], forms: [] } },
    { ...source, n: 3, id: "s_3", title: "Rails and hooks in a sample hotel", url: "https://hotel.example/trial" },
  ];
  const people = {
    authors: [{ name: "Bo Sample" }],
    reviewers: [{ name: "Ada Sample", url: "https://ada.example/" }],
    signature: { name: "Ada Sample", date: "2027-01-31" },
  };
  const meta = { title, description, slug, language, published: "2027-01-31", sources, evidence, ...people };
  return writeArticle(sampleArticle(meta, body));
}
