import { setImmediate } from "node:timers/promises";
import { messageOf } from "../../core/base/refusal.ts";
import type { SnapshotHead, SnapshotPage } from "../../core/publish/snapshot-format.ts";
import { POST } from "../../core/transfer/posts/format.ts";
import type { Story } from "../../site/src/edition-format.ts";
import type { Contents } from "./contents.ts";
import type { Kept } from "./kept.ts";
import { postOf } from "./post.ts";
import type { Spool } from "./spool.ts";
import { draftOf, listed, type Rendered, storyOf } from "./story.ts";

/** An article that has been read in this build, or what is wrong with it. */
type Reading = { story: Story; rendered: () => string } | string[];

/** Reads the pages of a snapshot, each at most once, and none that an earlier build has read unless its body is needed. */
export class PageReader {
  /** For the next build. */
  readonly read: Pick<Kept, "stories" | "contents"> = { stories: new Map(), contents: new Map() };
  readonly #readings = new Map<SnapshotPage, Promise<Reading>>();
  readonly #site: SnapshotHead["site"];
  readonly #kept: Kept;
  readonly #contents: Contents;
  readonly #spool: Spool;

  constructor(site: SnapshotHead["site"], kept: Kept, contents: Contents, spool: Spool) {
    [this.#site, this.#kept, this.#contents, this.#spool] = [site, kept, contents, spool];
  }

  /** Of a page that is no article. */
  async content(page: SnapshotPage): Promise<string> {
    const content = this.#kept.contents.get(page.version) ?? (await this.#contents.of(page));
    this.read.contents.set(page.version, content);
    return content;
  }

  /** An article as lists show it, or what is wrong with it. */
  async story(page: SnapshotPage): Promise<Story | string[]> {
    const kept = this.#kept.stories.get(page.version);
    const reading = kept ? { story: kept } : await this.#reading(page);
    if (Array.isArray(reading)) return reading;
    this.read.stories.set(page.version, reading.story);
    return reading.story;
  }

  /** With all its links. Undefined if it cannot be read. */
  async rendered(page: SnapshotPage): Promise<Rendered | undefined> {
    const reading = await this.#reading(page);
    return Array.isArray(reading) ? undefined : JSON.parse(reading.rendered());
  }

  /** Its links to what is `gone` become text. */
  async unlinked(page: SnapshotPage, gone: (path: string) => boolean): Promise<Rendered> {
    const whole = await this.rendered(page);
    const shown = whole && !whole.links.some(gone) ? whole : await this.#render(page, gone);
    if (Array.isArray(shown)) throw new Error(shown.join(" "));
    return shown;
  }

  #reading(page: SnapshotPage): Promise<Reading> {
    const read = async (): Promise<Reading> => {
      const rendered = await this.#render(page, () => false);
      if (Array.isArray(rendered)) return rendered;
      const json = JSON.stringify(rendered);
      // A string that was cut from the page's content would hold all of that in memory.
      return { story: structuredClone(listed(rendered, page.version)), rendered: this.#spool(json) };
    };
    const reading = this.#readings.get(page) ?? read();
    this.#readings.set(page, reading);
    return reading;
  }

  async #render(page: SnapshotPage, gone: (path: string) => boolean): Promise<Rendered | string[]> {
    const content = await this.#contents.of(page);
    // Lets the next batch and Pagefind's records through their pipes.
    await setImmediate();
    try {
      if (page.kind === POST.kind) return postOf({ path: page.path, content }, this.#site, gone);
      const draft = draftOf({ ...page, content });
      return Array.isArray(draft) ? draft : storyOf(draft, this.#site, gone);
    } catch (error) {
      return [messageOf(error)];
    }
  }
}
