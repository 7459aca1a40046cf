import { z } from "zod";
import type { Interview } from "../../../d1/schema/interviews.ts";
import { runOf } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";
import { operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { said } from "../../base/shapes.ts";
import { sourcesById } from "../../corpus/sources.ts";
import { readWeb } from "../../corpus/web/read-web.ts";
import { type Profile } from "../../directory/contacts.ts";
import { privateDetailIn } from "../../directory/profiles/private-details.ts";
import { aNote, checkNotes } from "../../editorial/roles/researcher.ts";
import { giveUrls } from "../../runs/gateway/given-urls.ts";
import type { Probe } from "../../runs/playbooks/probe.ts";
import { amend, interviewOfRun, move } from "../interviews.ts";
import { HAS_LEFT, reachableContact } from "../reach.ts";
import { belongsTo } from "../sites.ts";

const MAX_NOTE_WORDS = 500;
const SHOWN_PAGES = 80;

const NO_WEBSITE = refusal(
  "NO_WEBSITE",
  "The directory has no website for this organisation. Add it on its page under Directory.",
);

const NO_NAME = refusal(
  "NO_NAME",
  "The directory has only an address for this organisation's name. Add the name with: nightdesk contact add",
);

async function homeOf(ctx: Context, { name, website }: Profile): ReturnType<typeof readWeb> {
  // The name reaches a session that reads the web, and later the article.
  if (privateDetailIn(name)) return NO_NAME;
  return website ? readWeb(ctx, website) : NO_WEBSITE;
}

/** The session learns the organisation's public name and pages, and two wishes. It sees no person and no mail. */
export const interviewResearchProbe: Probe = {
  name: "interview-to-research",
  summary: "There is work if an interview waits for this run to read the organisation's website.",
  reach: "web",
  async find(ctx, run) {
    const row = await interviewOfRun(ctx, run);
    const contact = row && (await reachableContact(ctx, row));
    if (!contact || contact === HAS_LEFT) return undefined;
    if (refused(contact)) return contact;
    const home = await homeOf(ctx, contact);
    if (refused(home)) return home;
    // The pages about a team and its projects have the short addresses.
    const pages = (home.records[0]?.links ?? [])
      .filter((link) => belongsTo(home.url, link) && link !== home.url)
      .toSorted((a, b) => a.length - b.length)
      .slice(0, SHOWN_PAGES);
    const no = await ctx.commit(amend(ctx, row, { home: home.url }), giveUrls(ctx, [home.url, ...pages]));
    const { language, questions } = row.wishes;
    const work = { organisation: contact.name, home: home.url, pages, language, questions, maxWords: MAX_NOTE_WORDS };
    return no ? undefined : { text: JSON.stringify(work), items: [row.id] };
  },
};

async function keepNotes(ctx: Context, row: Interview, given: z.infer<typeof aNote>[]): Promise<Write | Refusal> {
  const words = given.flatMap(({ point, quote }) => `${point} ${quote}`.match(/\S+/g) ?? []).length;
  if (words > MAX_NOTE_WORDS)
    return refusal("TOO_LONG", `Points and quotes have ${words} words. Cut them to ${MAX_NOTE_WORDS}.`);
  const notes = await checkNotes(ctx, given, []);
  if (refused(notes)) return notes;
  const sources = await sourcesById(
    ctx,
    notes.map(({ source }) => source),
  );
  const placed = notes.map((note) => ({ ...note, url: sources.find(({ id }) => id === note.source)?.url ?? "" }));
  const foreign = placed.find(({ url }) => !belongsTo(row.home ?? "", url));
  if (foreign) return refusal("NOT_THEIR_PAGE", `${foreign.source} is not a page of ${row.home}. Leave its notes out.`);
  return move(ctx, row, "passed", { notes: placed });
}

export const submitNotes = operation({
  name: "interview_notes",
  summary: `Hand in all your notes on the organisation, ${MAX_NOTE_WORDS} words at most. Code looks for each quote on its page.`,
  callers: ["agent"],
  reach: "none",
  input: z.object({
    notes: z
      .array(aNote.extend({ point: aNote.shape.point.describe("One concrete thing, by its name") }))
      .min(1)
      .max(40),
  }),
  output: said,
  async run(ctx, { notes }) {
    const row = await interviewOfRun(ctx, runOf(ctx.actor));
    if (row?.stage !== "research")
      return refusal("NO_INTERVIEW", "No interview waits for notes from this run any more. Finish.");
    const writes = await keepNotes(ctx, row, notes);
    return refused(writes) ? writes : ((await ctx.commit(writes)) ?? { message: `Kept ${notes.length} notes.` });
  },
});
