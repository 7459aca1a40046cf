import { z } from "zod";
import type { Interview } from "../../../d1/schema/interviews.ts";
import { sourcesById } from "../../corpus/sources.ts";
import { readWeb } from "../../corpus/web/read-web.ts";
import { runOf } from "../../desk/actor.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { operation } from "../../desk/operation.ts";
import { type Refusal, refusal, refused } from "../../desk/refusal.ts";
import { said } from "../../desk/shapes.ts";
import { findProfile, type Profile } from "../../directory/contacts.ts";
import { privateDetailIn } from "../../directory/profiles/private-details.ts";
import { aNote, checkNotes } from "../../editorial/roles/researcher.ts";
import { giveUrls } from "../../runs/gateway/given-urls.ts";
import type { Probe } from "../../runs/playbooks/probe.ts";
import { amend, interviewOfRun, move } from "../interviews.ts";
import { belongsTo } from "../sites.ts";
import { reportStuck } from "../watch.ts";

const MAX_NOTE_WORDS = 500;
const SHOWN_PAGES = 80;

const NO_WEBSITE = refusal(
  "NO_WEBSITE",
  "The directory has no website for this organisation. Add it with: nightdesk contact add",
);

const NO_NAME = refusal(
  "NO_NAME",
  "The directory has only an address for this organisation's name. Add the name with: nightdesk contact add",
);

async function homeOf(desk: Desk, { name, website }: Profile): ReturnType<typeof readWeb> {
  // The name reaches a session that reads the web, and later the article.
  if (privateDetailIn(name)) return NO_NAME;
  return website ? readWeb(desk, website) : NO_WEBSITE;
}

/** The session learns the organisation's public name and pages, and two wishes. It sees no person and no mail. */
export const interviewResearchProbe: Probe = {
  name: "interview-to-research",
  summary: "There is work if an interview waits for this run to read the organisation's website.",
  reach: "web",
  async find(desk, run) {
    const row = await interviewOfRun(desk, run);
    const contact = row && (await findProfile(desk, row.contactId));
    if (!contact) return undefined;
    const home = await homeOf(desk, contact);
    if (refused(home)) {
      await desk.commit(reportStuck(desk, row, home.message));
      return undefined;
    }
    // The pages about a team and its projects have the short addresses.
    const pages = (home.records[0]?.links ?? [])
      .filter((link) => belongsTo(home.url, link) && link !== home.url)
      .toSorted((a, b) => a.length - b.length)
      .slice(0, SHOWN_PAGES);
    const no = await desk.commit(amend(desk, row, { home: home.url }), giveUrls(desk, [home.url, ...pages]));
    const { language, questions } = row.wishes;
    const work = { organisation: contact.name, home: home.url, pages, language, questions, maxWords: MAX_NOTE_WORDS };
    return no ? undefined : { text: JSON.stringify(work), items: [row.id] };
  },
};

async function keepNotes(desk: Desk, row: Interview, given: z.infer<typeof aNote>[]): Promise<Write | Refusal> {
  const words = given.flatMap(({ point, quote }) => `${point} ${quote}`.match(/\S+/g) ?? []).length;
  if (words > MAX_NOTE_WORDS)
    return refusal("TOO_LONG", `Points and quotes have ${words} words. Cut them to ${MAX_NOTE_WORDS}.`);
  const notes = await checkNotes(desk, given, []);
  if (refused(notes)) return notes;
  const sources = await sourcesById(
    desk,
    notes.map(({ source }) => source),
  );
  const placed = notes.map((note) => ({ ...note, url: sources.find(({ id }) => id === note.source)?.url ?? "" }));
  const foreign = placed.find(({ url }) => !belongsTo(row.home ?? "", url));
  if (foreign) return refusal("NOT_THEIR_PAGE", `${foreign.source} is not a page of ${row.home}. Leave its notes out.`);
  return move(desk, row, "passed", { notes: placed });
}

export const submitNotes = operation({
  name: "interview_notes",
  summary: `Hand in all your notes on the organisation, ${MAX_NOTE_WORDS} words at most. Code looks for each quote on its page.`,
  callers: ["agent"],
  input: z.object({
    notes: z
      .array(aNote.extend({ point: aNote.shape.point.describe("One concrete thing, by its name") }))
      .min(1)
      .max(40),
  }),
  output: said,
  async run(desk, { notes }) {
    const row = await interviewOfRun(desk, runOf(desk.actor));
    if (row?.stage !== "research")
      return refusal("NO_INTERVIEW", "No interview waits for notes from this run any more. Finish.");
    const writes = await keepNotes(desk, row, notes);
    return refused(writes) ? writes : ((await desk.commit(writes)) ?? { message: `Kept ${notes.length} notes.` });
  },
});
