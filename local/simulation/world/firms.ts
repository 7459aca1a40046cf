import { parseDocument } from "yaml";
import { SETTINGS_PATH, type Settings } from "../../../core/base/settings/settings.ts";
import { localTime } from "../../../core/base/time.ts";
import { Chance } from "../chance.ts";
import { townOf } from "./texts.ts";
import { type Day, operate, sometime, submit, type World } from "./world.ts";

const CITIES = ["Bern", "Thun", "Chur", "Sion", "Basel", "Lugano"];
const WARES = ["gates", "railings", "lanterns", "benches", "signs"];
const FOUND_A_DAY = 2;
const LISTED_AT_FIRST = 3;

interface Firm {
  name: string;
  website: string;
  city: string;
  wares: string;
}

function firmOf(chance: Chance, trade: string): Firm {
  const town = townOf(chance);
  const [city, wares] = [chance.of("city").pick(CITIES), chance.of("wares").pick(WARES)];
  return { name: `${town} Sample ${trade}`, website: `https://${town.toLowerCase()}.example/`, city, wares };
}

export function findsADay(full: boolean, { findsPerDay }: Settings["directory"]): number {
  return full ? findsPerDay : FOUND_A_DAY;
}

/** The firms that a search finds on a local day. The model's side and the world's both ask. */
export function firmsFoundOn(day: string, length: number): Firm[] {
  return Array.from({ length }, (_, n) => firmOf(new Chance(0).of("firm", day, n), "Forge"));
}

/** Organisations for the directory: some that the operator lists, of which one is gone and others move, and some to be found. */
export class Firms {
  readonly #world: World;
  readonly #alive: Firm[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  plan(day: Day): void {
    const { plan, settings, full } = this.#world;
    if (!settings.directory.enabled) return;
    const date = localTime(new Date(day.start), settings.timeZone).day;
    for (const firm of firmsFoundOn(date, findsADay(full, settings.directory))) this.#serve(firm);
    if (day.number === 0) plan(sometime(day, "directory", 4, 5), () => this.#begin(day));
    else plan(sometime(day, "removal", 1, 2), () => this.#move(day));
  }

  #serve(firm: Firm): void {
    const { name, city, wares, website } = firm;
    const address = `info@${new URL(website).host}`;
    this.#world.ledger.published.add(address);
    const sentences = [
      `${name} is based in ${city}.`,
      `It makes ${wares} by hand for builders and for private homes in the region.`,
      `Write to ${address} for an offer.`,
    ];
    const paragraphs = sentences.map((sentence) => `<p>${sentence}</p>`).join("");
    this.#world.stack.outside.web.set(website, `<html lang="en"><title>Home</title><main>${paragraphs}</main></html>`);
    if (!this.#alive.includes(firm)) this.#alive.push(firm);
  }

  async #begin({ chance }: Day): Promise<void> {
    const world = this.#world;
    const settings = await operate<{ body: string; version: number }>(world, "document_show", { path: SETTINGS_PATH });
    if (settings && !world.settings.directory.lookFor) {
      const document = parseDocument(settings.body);
      document.setIn(["directory", "lookFor"], "Workshops that make things of metal by hand.");
      const changes = [{ path: SETTINGS_PATH, body: document.toString(), base: settings.version }];
      await operate(world, "document_save", { changes });
    }
    for (let n = 0; n < LISTED_AT_FIRST; n++) {
      const firm = firmOf(chance.of("listed", n), "Bakery");
      if (n > 0) this.#serve(firm);
      await submit(world, "profile_add", {
        name: firm.name,
        website: firm.website,
        city: n === 1 ? "Olten" : firm.city,
      });
    }
  }

  #move({ chance }: Day): void {
    const firm = chance.of("mover").pick(this.#alive);
    this.#serve(Object.assign(firm, { city: chance.of("new city").pick(CITIES) }));
  }
}
