import { z } from "zod";
import { cap, free, gate } from "./loosening.ts";

const articles = z
  .strictObject({
    perDay: cap(z.int().min(0).default(5).describe("How many articles may be written a day.")),
    approveAll: gate(
      z
        .boolean()
        .default(false)
        .describe("Whether every article waits for a person, even one from listed sources alone."),
    ),
    newsField: z
      .string()
      .trim()
      .max(500)
      .default("")
      .describe("In plain words, the field in which the web is searched for news each morning. Empty for no search."),
    correctionRounds: cap(
      z.int().min(0).max(5).default(2).describe("How often the writer corrects before a person decides."),
    ),
    forbiddenPhrases: z
      .array(z.string().trim().min(1).max(200))
      .max(500)
      .default([])
      .describe("What no article may say, whoever wrote it. A `*` after a word allows any ending."),
    openTopics: cap(
      z.int().min(0).max(20).default(3).describe("The planner proposes topics until so many are under way."),
    ),
    translateQuotes: z
      .boolean()
      .default(true)
      .describe("Whether a quote in another language gets a checked translation."),
    translationModel: z.string().default("claude-haiku-5-5").describe("Translates those quotes."),
  })
  .prefault({});

const aGate = (on: boolean, what: string) =>
  gate(z.boolean().default(on).describe(`Whether a person approves ${what}.`));

/** A desk's settings. On a `supervised` one every gate starts on, and that before going live stays on. `approved` starts that one on. */
function desk({
  words,
  supervised,
  approved = supervised,
}: {
  words: number;
  supervised: boolean;
  approved?: boolean;
}) {
  const goLive = aGate(approved, supervised ? "going live. On this desk it cannot be switched off" : "going live");
  return z
    .strictObject({
      words: free(z.int().min(100).max(4000).default(words).describe("The length that the writer aims at.")),
      gates: z
        .strictObject({
          topic: aGate(supervised, "the topic"),
          factCheck: aGate(supervised, "the result of the fact check"),
          image: aGate(supervised, "the hero image, in place of a model"),
          goLive: supervised ? goLive.refine(Boolean, "this desk's go-live gate cannot be switched off") : goLive,
        })
        .prefault({}),
    })
    .prefault({});
}

const everyDesk = z.strictObject({
  studies: desk({ words: 1200, supervised: true }),
  news: desk({ words: 400, supervised: false }),
  interviews: desk({ words: 800, supervised: false, approved: true }),
});

export const aDesk = everyDesk.keyof();
export type DeskName = z.infer<typeof aDesk>;

const tier = (model: string, dollars: number) =>
  z
    .strictObject({
      model: z
        .string()
        .regex(/^[\w.-]+$/, "use a model id")
        .default(model)
        .describe("Its id at Gemini."),
      dollars: z.number().positive().default(dollars).describe("What one image costs, with its prompt and thinking."),
    })
    .prefault({});

const images = z
  .strictObject({
    perDay: cap(
      z.int().min(0).default(10).describe("How many images Gemini is asked for a day. After that code draws covers."),
    ),
    standard: tier("gemini-nano-banana-2.1", 0.04),
    pro: tier("gemini-3-pro-image", 0.15),
  })
  .prefault({});

const updates = z
  .strictObject({
    papersPerDay: cap(
      z.int().min(0).max(500).default(20).describe("How many new papers a model compares with articles a day."),
    ),
    open: cap(
      z
        .int()
        .min(0)
        .max(20)
        .default(2)
        .describe("How many updates may be under way. With 0, only a person starts one."),
    ),
    restDays: free(
      z
        .int()
        .min(0)
        .max(365)
        .default(30)
        .describe("After an article's update, papers that only extend it wait so many days. A contradiction does not."),
    ),
    linkOffers: free(
      z.int().min(0).max(20).default(2).describe("How many offers of links to a newer article may wait in the inbox."),
    ),
  })
  .prefault({});

export const editorialSettings = { articles, updates, desks: everyDesk.prefault({}), images };
