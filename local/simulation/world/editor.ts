import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { articlePath } from "../../../core/editorial/format/article-file.ts";
import type { View } from "../../../core/governance/approvals/view.ts";
import { INVENTION } from "./model.ts";
import { allOf, type Day, operate, persisting, sometime, submit, type World } from "./world.ts";

type Article = { id: string; slug: string; title: string; state: string };
type Release = { number: number; state: string; takedown: boolean };

const CARELESS_EDITS = 0.3;
/** The days of each week, from the first, on which something is removed. A restore follows the second. */
const REMOVAL_DAYS = [0, 2];
/** Those on which a paper comes in that contradicts an article. */
const DOUBTING_DAYS = [1, 3];

/** The operator at work on what is out already: edits, adds new evidence, renames, takes down, rolls back and erases. */
export class Editor {
  readonly #world: World;
  /** The slug that each renamed article has got. */
  readonly #renamed = new Map<string, string>();

  constructor(world: World) {
    this.#world = world;
  }

  plan(day: Day): void {
    const { number } = day;
    const afternoon = (name: string, deed: () => Promise<void>) => this.#world.plan(sometime(day, name, 12, 16), deed);
    if (number % 2 === 0) afternoon("edit", () => this.#edit());
    if (number % 3 === 0) afternoon("rename", () => this.#rename());
    if (number % 5 === 0) this.#world.plan(sometime(day, "rollback", 20, 21), () => this.#rollBack());
    if (DOUBTING_DAYS.includes(number % 7)) afternoon("audit", () => this.#importDenial());
    if (!REMOVAL_DAYS.includes(number % 7)) return;
    afternoon("takedown", () => this.#takeDown());
    afternoon("erasure", () => this.#erase());
  }

  /** One of the live stories and studies, if there are so many. An interview's words are its person's. */
  async #pick(atLeast = 1): Promise<Article | undefined> {
    const { ledger, chance, now } = this.#world;
    const ours = ledger.texts.filter(({ desk }) => desk !== "interviews");
    const live = await allOf<Article>(this.#world, "article_list", { state: "live" });
    const choices = live.filter(({ title }) => ours.some((text) => title.includes(text.title)));
    return choices.length >= atLeast ? chance.of("pick", now()).pick(choices) : undefined;
  }

  async #edit(): Promise<void> {
    const { chance, now } = this.#world;
    const { id } = (await this.#pick()) ?? {};
    const shown = id && (await operate<{ revision: number; view: View }>(this.#world, "article_show", { id }));
    if (!shown) return;
    const before = shown.view.editable ?? "";
    const change = chance.of("careless", now()).hits(CARELESS_EDITS)
      ? { text: `${before.trimEnd()}\n\n${INVENTION} ${/\[@\w+\]/.exec(before)?.[0] ?? ""}\n` }
      : { text: before.replace(/\. \[@\w+\](?= )/, "$&\n\n"), correction: "A paragraph was divided." };
    await submit(this.#world, "article_edit", { id, revision: shown.revision, ...change });
  }

  async #importDenial(): Promise<void> {
    const { ledger, cockpit, dir } = this.#world;
    const article = await this.#pick();
    const [sentence] = ledger.texts.find(({ title }) => article?.title.includes(title))?.sentences ?? [];
    if (!article || !sentence) return;
    const [town] = article.title.split(" ");
    const denial = `An audit does not bear out that ${sentence.replace(/^./, (initial) => initial.toLowerCase())}`;
    const text = { desk: "studies" as const, title: `${town} audit of the records`, sentences: [denial] };
    const file = join(dir, `paper-${ledger.texts.push(text)}.md`);
    await writeFile(file, `# ${text.title}\n\n${denial}\n`);
    await submit(this.#world, "import_file", { file: await persisting(() => cockpit.upload(file)), kind: "paper" });
  }

  async #rename(): Promise<void> {
    const article = await this.#pick();
    if (!article || this.#renamed.has(article.id)) return;
    const slug = `${article.slug}-revisited`;
    this.#renamed.set(article.id, slug);
    await submit(this.#world, "article_rename", { id: article.id, slug });
  }

  async #takeDown(): Promise<void> {
    const { ledger, now } = this.#world;
    const article = await this.#pick(2);
    if (!article) return;
    const { id, slug, title } = article;
    await submit(this.#world, "article_takedown", { id });
    const paths = [slug, this.#renamed.get(id) ?? slug].map((one) => `${articlePath(one)}index.html`);
    ledger.takedowns.push({ at: now(), title, paths });
  }

  /** Goes back to before the last takedown if there was one today, since that is the rollback which must not undo it. */
  async #rollBack(): Promise<void> {
    const { ledger, now } = this.#world;
    const live = (await allOf<Release>(this.#world, "release_list")).filter(({ state }) => state === "live");
    const lastTakedown = live.slice(0, 4).findIndex(({ takedown }) => takedown);
    const earlier = live[Math.max(0, lastTakedown) + 1];
    // Nobody withdraws their only article.
    if (!earlier || (lastTakedown < 0 && !(await this.#pick(2)))) return;
    ledger.rollbacks.push({ at: now() });
    await submit(this.#world, "release_rollback", { number: earlier.number });
  }

  async #erase(): Promise<void> {
    const { ledger, chance, now } = this.#world;
    const left = [...ledger.people].filter((one) => !ledger.erasures.some(({ address }) => address === one));
    // So that even a week holds an interview, the first contact stays.
    const choices = left.filter((one) => one !== [...ledger.people].find((first) => first.startsWith("owner@")));
    if (choices.length === 0) return;
    const address = chance.of("erasure", now()).pick(choices);
    if (!(await submit(this.#world, "contact_erase", { email: address }))) return;
    ledger.erasures.push({ at: now(), address });
    ledger.optOuts.push({ at: now(), address });
  }
}
