import { writeText } from "./texts.ts";
import { type Day, sometime, submit, type World } from "./world.ts";

const SEARCH = { question: "What does municipal fieldwork find?", criteria: "No protocols." };
const KEYWORDS = "A made-up report of municipal fieldwork.";

/** The operator's standing search, and the papers that appear for it: each week one to keep and one to leave out. */
export class Literature {
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  plan(day: Day): void {
    if (day.number % 7 === 0) this.#world.plan(sometime(day, "literature", 1, 2), () => this.#publish(day));
    if (day.number === 0)
      this.#world.plan(sometime(day, "search", 2, 3), () => submit(this.#world, "search_add", SEARCH));
  }

  #publish({ chance, number }: Day): void {
    const { ledger, stack } = this.#world;
    const { literature } = stack.outside.corpus;
    const text = writeText("studies", chance.of("found paper"));
    ledger.texts.push(text);
    const results = text.sentences.join(" ");
    const isOpen = number % 14 === 0;
    literature.add({
      title: text.title,
      abstract: isOpen ? KEYWORDS : `${results} ${KEYWORDS}`,
      fullText: isOpen ? { Results: results } : undefined,
    });
    literature.add({ title: `Protocols of day ${number}`, abstract: KEYWORDS });
  }
}
