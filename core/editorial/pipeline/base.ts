import type { Assignment, Base, Stage } from "../../../d1/schema/editorial.ts";
import { type Event, isOver } from "./stages.ts";

const READING: Stage[] = ["check-gate", "sign-gate", "live-gate"];

/** What the next gate compares with, once `event` has taken an assignment to the stage `next`. */
export function baseAfter(
  { stage, revision, checkId, progress: { base } }: Pick<Assignment, "stage" | "revision" | "checkId" | "progress">,
  event: Event,
  next: Stage,
  byPerson: boolean,
): Base | undefined {
  if (revision === null || isOver(next)) return undefined;
  if (stage === "cleared") return { revision, checkId, was: "published" };
  if (base?.was === "published") return base;
  const read: Base = { revision, checkId, was: "read" };
  switch (event.type) {
    case "passed":
    case "signed":
      return READING.includes(stage) ? read : base;
    case "sent-back":
      return undefined;
    case "edited":
      if (byPerson && stage !== "dropped") return base?.was === "read" ? base : read;
      return base ?? { ...read, was: "unread" };
    default:
      return base;
  }
}
