import { addDays, DAY, localTime } from "../../../core/base/time.ts";
import { articlePath } from "../../../core/editorial/format/article-file.ts";
import { PLAUSIBLE_KEY } from "../../services/watch.ts";
import { FIRST } from "../owners.ts";
import { allOf, type Day, sometime, type World } from "./world.ts";

const SITE = "simulated.example";
const DAYS_BEFORE = 30;
const ON_THE_FIRST_DAY = 60;

export const TRAFFIC_ACCOUNTS = JSON.stringify({ [FIRST.id]: { plausible: { site: SITE, apiKey: PLAUSIBLE_KEY } } });

/** The site's visitors, who read an article less the older it is. */
export class Readers {
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  plan(day: Day): void {
    const today = localTime(new Date(day.start), this.#world.settings.timeZone).day;
    for (let n = day.number === 0 ? DAYS_BEFORE : 0; n >= 0; n--)
      this.#visit(addDays(today, -n), "/", ON_THE_FIRST_DAY);
    this.#world.plan(sometime(day, "readers", 22, 23), () => this.#read(today));
  }

  #visit(day: string, page: string, visitors: number): void {
    this.#world.stack.outside.watch.plausible.visits.push({ site: SITE, day, page, visitors });
  }

  async #read(today: string): Promise<void> {
    const live = await allOf<{ slug: string; publishedAt: string }>(this.#world, "article_list", { state: "live" });
    for (const { slug, publishedAt } of live) {
      const age = Math.floor((this.#world.now() - Date.parse(publishedAt)) / DAY);
      this.#visit(today, articlePath(slug), Math.ceil(ON_THE_FIRST_DAY / (1 + age) ** 2));
    }
  }
}
