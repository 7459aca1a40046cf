import { jobOf } from "../../local/rehearsal/jobs.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { upload } from "../corpus/papers.ts";
import { startDesk } from "../support/desk.ts";

/** Invented reports, and what an article says of each in words of its own. */
export const RAILS = {
  text: [
    "Sample towels on a heated rail were dry after 3 hours in the village laundry.",
    "Absorbency is the amount of water that a cloth can hold.",
    "Two of the rails scorched the sample towels that hung on them.",
  ].join(" "),
  sentence: "In the village laundry, sample towels were dry after 3 hours on a heated rail",
};
export const LINEN = {
  text: "Linen cloths from the sample mill lasted for 90 washes before they tore.",
  sentence: "Before they tore, cloths from the sample mill lasted for 90 washes",
};

/** A studies desk that asks only before going live, and whose roles answer as a test scripts them. */
export async function studiesDesk(settings = {}) {
  const gates = { topic: false, factCheck: false, image: false };
  const desk = await startDesk({ publisher: false, settings: { desks: { studies: { gates } }, ...settings } });
  const scripts: Record<string, (answer: any, work: any) => object> = {};
  desk.outside.model.answerWith(async (request) => {
    const [work, reply] = [jobOf(request), (await rehearse(request)) as any];
    const script = scripts[work?.job ?? ""];
    const text = script && JSON.stringify(script(JSON.parse(reply.content[0].text), work));
    return text ? { content: [{ type: "text", text }] } : reply;
  });
  const source = async ({ text }: { text: string }): Promise<string> =>
    (await desk.call("source_add", { file: await upload(desk, `${text.length}.txt`, text) })).items[0].id;

  /** The one approval of this kind that is open. */
  async function waiting(kind: string) {
    const open = await desk.list("approval_list", { kind });
    if (open.length !== 1) {
      const state = [await desk.list("approval_list"), await desk.sql("select task, state, summary from runs")];
      throw new Error(`${open.length} approvals of the kind ${kind} are open: ${JSON.stringify(state, null, 1)}`);
    }
    return desk.call("approval_show", { id: open[0].id });
  }

  return {
    desk,
    scripts,
    source,
    waiting,
    approve: async (kind: string, more = {}) => desk.decide((await waiting(kind)).id, "approve", more),
    jobs: (job: string) =>
      desk.outside.model.calls.map(({ request }) => jobOf<any>(request)).filter((work) => work?.job === job),
    /** Names a topic whose article has this body, and lets it run. */
    async commission(title: string, papers: string[], body: string, more = {}): Promise<string> {
      const slug = title.toLowerCase().replace(/\W+/g, " ").trim().replaceAll(" ", "-");
      const description = "What the sample reports have found about cloths, and how far it holds.";
      scripts.write = ({ category }) => ({ title, description, slug, keyword: title, category, body, ...more });
      const { id } = await desk.person("topic_add", { title, papers });
      await desk.drain();
      return id;
    },
    queued: async (): Promise<string> =>
      (await desk.sql("select content from pages where state = 'queued' and kind = 'article' order by seq desc"))[0]
        ?.content,
  };
}
