import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DAY } from "../../../core/base/time.ts";
import { type Entry, feed, storyPage } from "../../sample/sample.ts";
import { writeText } from "./texts.ts";
import { type Day, persisting, sometime, submit, type World } from "./world.ts";

const FEED_LENGTH = 20;
/** A story then gets a further sentence. */
const CONTINUED_AFTER = 12 * DAY;
const PAPERS_A_WEEK = 3;

/** The news feed that the desk follows, and the papers that the operator imports. */
export class Sources {
  readonly #world: World;
  readonly #wire: string;
  readonly #entries: Entry[] = [];

  constructor(world: World) {
    this.#world = world;
    this.#wire = `https://wire.sample-news.example/${world.owner.id}`;
  }

  async subscribe(): Promise<void> {
    const url = `${this.#wire}/feed.xml`;
    const headers = { "content-type": "application/rss+xml; charset=utf-8" };
    this.#world.stack.outside.web.set(url, () => new Response(feed(this.#entries.slice(0, FEED_LENGTH)), { headers }));
    await this.#world.cockpit.call("feed_add", { url });
  }

  plan(day: Day): void {
    const { owner, full, settings } = this.#world;
    const { isNeighbour } = owner;
    const usual = full ? settings.articles.perDay : day.chance.of("stories").between(day.number === 0 ? 2 : 0, 3);
    const stories = isNeighbour ? Math.floor(usual / 2) : usual;
    for (let n = 0; n < stories; n++)
      this.#world.plan(sometime(day, `story ${n}`, 0, 7), () => this.#publishStory(day, n));
    if (day.number % 7 === 0 && !isNeighbour)
      this.#world.plan(sometime(day, "papers", 4, 5), () => this.#importPapers(day));
  }

  #publishStory({ chance }: Day, n: number): void {
    const { ledger, stack } = this.#world;
    const text = writeText("news", chance.of("story", n));
    const slug = `story-${ledger.texts.push(text)}`;
    const entry = {
      slug,
      title: text.title,
      summary: "A made-up report for a simulation.",
      sections: [{ paragraphs: text.sentences }],
      url: `${this.#wire}/${slug}`,
      published: stack.now(),
    };
    this.#entries.unshift(entry);
    stack.outside.web.set(entry.url, storyPage(entry));
    const paragraphs = writeText("news", chance.of("story", n), text.sentences.length + 1).sentences;
    const continued = storyPage({ ...entry, sections: [{ paragraphs }] });
    this.#world.plan(this.#world.now() + CONTINUED_AFTER, () => stack.outside.web.set(entry.url, continued));
  }

  async #importPapers({ chance }: Day): Promise<void> {
    const { ledger, cockpit, dir } = this.#world;
    for (let n = 0; n < PAPERS_A_WEEK; n++) {
      const text = writeText("studies", chance.of("paper", n));
      const file = join(dir, `paper-${ledger.texts.push(text)}.md`);
      await writeFile(file, `# ${text.title}\n\n${text.sentences.join(" ")}\n`);
      await submit(this.#world, "import_file", { file: await persisting(() => cockpit.upload(file)), kind: "paper" });
    }
    await submit(this.#world, "extraction_start", {});
  }
}
