import type { Quantity } from "./quantities.ts";

/** `almost` puts the true value just below the figure, and `over` just above. */
export type Hedge = "about" | "almost" | "over";

const before = (words: string) =>
  new RegExp(String.raw`(?<!\p{L})(?:${words})[ -]?(?:(?:an?|the|die|der|das|eine[mnrs]?|ein|la|le|une?) )?$`, "iu");

const DENIED = before(
  "(?:no|not|never|nicht|nie|kaum) (?:more than|less than|fewer than|over|under|mehr als|weniger als|über|unter)",
);
const HEDGES: [Hedge, RegExp][] = [
  [
    "almost",
    before(
      "almost|nearly|not quite|(?:just |slightly )?(?:under|less than|fewer than)|" +
        "fast|beinahe?|nahezu|nicht ganz|knapp(?: unter)?|(?:etwas )?weniger als|presque|près d[e’']|moins de|quasi|meno di",
    ),
  ],
  [
    "over",
    before(
      "(?:just |slightly )?(?:over|more than)|a good|gut|(?:knapp |etwas )?(?:über|mehr als)|plus d[e’']|oltre|più di",
    ),
  ],
  [
    "about",
    before(
      String.raw`about|around|roughly|approximately|approx\.|some|close to|[~≈]|rund|etwa|ungefähr|annähernd|[cz]irca|zirka|ca\.|rd\.|environ`,
    ),
  ],
];

/** The word before a figure that says it is not exact. */
export function hedgeOf({ left }: Quantity): { hedge: Hedge; words: string } | undefined {
  if (DENIED.test(left)) return undefined;
  for (const [hedge, pattern] of HEDGES) {
    const words = pattern.exec(left)?.[0];
    if (words) return { hedge, words };
  }
}
