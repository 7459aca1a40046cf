import type { Progress, Signature, Stage } from "../../../d1/schema/editorial.ts";

/** What the settings and the assignment ask for at this moment. */
export interface Route {
  gates: { topic: boolean; category: boolean; factCheck: boolean; image: boolean; goLive: boolean };
  /** Whether its time to go live is still to come. */
  scheduled: boolean;
}

export interface Position {
  stage: Stage;
  progress: Progress;
}

export type Event =
  /** The stage's work is done, its gate approved or its time come. */
  | { type: "passed" }
  /** Where the model `declined` to check a claim, no correction would help. An assessment makes it one `toSign`. */
  | {
      type: "checked";
      failed: boolean;
      omitted?: boolean;
      declined?: boolean;
      toSign?: string;
      transcribed?: "as before" | "anew";
    }
  /** It is also the signer's word to publish it. */
  | { type: "signed"; signature: Signature }
  | { type: "illustrated"; vetted: boolean }
  /** A person wants the writer to work on it again. After new `research` it may be corrected so many times. */
  | { type: "sent-back"; research?: { rounds: number } }
  /** New evidence calls for an update of the published article, which may be corrected so many times. */
  | { type: "outdated"; rounds: number }
  /** Code put a glossary entry's new wording into it. What people have approved stands if the check passes. */
  | { type: "rechecked" }
  /** `approved` is a person's edit that is also their word to publish it. */
  | { type: "edited"; approved: boolean }
  | { type: "image-wanted" }
  | { type: "image-uploaded"; byPerson: boolean }
  /** Its time changed, or a link was taken out. Only a person's own change keeps their approval. */
  | { type: "amended"; byPerson: boolean }
  /** A rollback put an earlier, cleared revision in its place. */
  | { type: "restored" }
  | { type: "dropped" }
  /** It comes back from the trash, to the stage that it was at. */
  | { type: "reopened" };

/** The stages in their order, and when each is needed. An assignment is at the first that it needs and has not passed. */
const WAY: [Stage, (progress: Progress, route: Route) => boolean][] = [
  ["topic-gate", (_, { gates }) => gates.topic],
  ["category-gate", (_, { gates }) => gates.category],
  ["research", () => true],
  ["write", () => true],
  ["polish", () => true],
  ["check", () => true],
  ["correct", ({ findings, rounds }) => findings === "sent-back" || (findings !== "none" && rounds > 0)],
  ["overrule-gate", ({ findings }) => findings === "failed"],
  // An omission is shown to a person once. Where there is a go-live gate, that does it.
  [
    "check-gate",
    ({ findings, edited, transcribed = false }, { gates }) =>
      gates.factCheck || transcribed || (findings === "omitted" && !gates.goLive && !edited),
  ],
  ["illustrate", () => true],
  ["image-gate", ({ imageVetted }, { gates }) => gates.image || !imageVetted],
  ["sign-gate", ({ toSign, signature }) => toSign !== undefined && toSign !== signature?.basis],
  ["live-gate", ({ edited }, { gates }) => gates.goLive || edited],
  ["scheduled", (_, { scheduled }) => scheduled],
  ["clearance", () => true],
];

const DRAFTING: Stage[] = ["research", "write", "polish"];
const RELEASING: Stage[] = ["live-gate", "clearance"];
/** What a new wording has to pass again. */
const CHECKING: Stage[] = ["check", "overrule-gate", "check-gate", ...RELEASING];
const ILLUSTRATING: Stage[] = ["illustrate", "image-gate", ...RELEASING];
const SHOWING_THE_DRAFT: Stage[] = ["overrule-gate", "check-gate", "sign-gate", "live-gate"];

/** Whoever does one of these waits for what comes of it, so the article is no longer a planned one. */
const AWAITED: Event["type"][] = ["sent-back", "edited", "image-wanted"];

export const isOver = (stage: Stage): boolean => stage === "cleared" || stage === "dropped";

/** The start of an assignment. One that arrives `written` joins at the fact check. */
export function start(
  options: { written: boolean; illustrated?: boolean; topicApproved: boolean; planned?: boolean; rounds: number },
  route: Route,
): Position {
  const passed = [
    ...(options.written ? DRAFTING : []),
    ...(options.topicApproved ? ["topic-gate" as const] : []),
    ...(options.illustrated ? ["illustrate" as const] : []),
  ];
  const { rounds, planned } = options;
  return locate({ passed, findings: "none", rounds, imageVetted: false, edited: false, planned }, route);
}

/** The stages that lie ahead, as far as can be told now. */
export function stagesAhead(progress: Progress, route: Route): Stage[] {
  return WAY.filter(([stage, needed]) => !progress.passed.includes(stage) && needed(progress, route)).map(
    ([stage]) => stage,
  );
}

function locate(progress: Progress, route: Route): Position {
  const [stage = "cleared"] = stagesAhead(progress, route);
  // A topic that was never asked about stays settled, whatever is switched on later.
  return { stage, progress: stage === "topic-gate" ? progress : change(progress, { pass: ["topic-gate"] }) };
}

function change(
  progress: Progress,
  { pass = [], undo = [], ...set }: Partial<Progress> & { pass?: Stage[]; undo?: Stage[] },
): Progress {
  const passed = new Set([...progress.passed.filter((stage) => !undo.includes(stage)), ...pass]);
  return { ...progress, ...set, passed: [...passed] };
}

function afterPassing({ stage, progress }: Position): Progress | undefined {
  if (isOver(stage) || ["check", "illustrate", "sign-gate"].includes(stage)) return undefined;
  if (stage === "scheduled") return progress;
  if (stage === "correct") return change(progress, { undo: CHECKING, rounds: Math.max(0, progress.rounds - 1) });
  if (stage === "overrule-gate") return change(progress, { pass: [stage, "check-gate"] });
  return change(progress, { pass: [stage] });
}

function sentBack(progress: Progress, research?: { rounds: number }): Progress {
  const again = change(progress, { findings: "sent-back", undo: CHECKING.slice(1) });
  // Working the new notes in counts as a round too.
  return research ? change(again, { undo: ["research"], rounds: research.rounds + 1 }) : again;
}

function afterCheck(progress: Progress, { failed, omitted, declined }: Event & { type: "checked" }): Progress {
  if (failed) return change(progress, { findings: "failed", rounds: declined ? 0 : progress.rounds });
  return change(progress, omitted ? { undo: ["check-gate", "live-gate"], findings: "omitted" } : { findings: "none" });
}

function afterEvent(position: Position, event: Event): Progress | undefined {
  const { stage, progress } = position;
  const mayChangeImage = stage !== "dropped" && progress.passed.includes("write");
  // A change to what is on the site already is published only on a person's word.
  const edited = progress.edited || stage === "cleared";
  switch (event.type) {
    case "passed":
      return afterPassing(position);
    case "checked":
      return stage === "check"
        ? afterCheck(
            change(progress, {
              pass: [stage],
              toSign: event.toSign,
              transcribed: event.transcribed !== undefined,
              undo: event.transcribed === "anew" ? ["check-gate"] : [],
            }),
            event,
          )
        : undefined;
    case "signed":
      return stage === "sign-gate" ? change(progress, { pass: ["live-gate"], signature: event.signature }) : undefined;
    case "illustrated":
      return stage === "illustrate" ? change(progress, { pass: [stage], imageVetted: event.vetted }) : undefined;
    case "sent-back":
      return SHOWING_THE_DRAFT.includes(stage) ? sentBack(progress, event.research) : undefined;
    case "outdated":
      return stage === "cleared" ? change(sentBack(progress, event), { edited, planned: true }) : undefined;
    case "rechecked":
      if (stage === "dropped" || !progress.passed.includes("write")) return undefined;
      // A check follows the correction anyway, and one before it would lose the person's note.
      if (progress.findings === "sent-back") return progress;
      return change(progress, {
        undo: ["check", "overrule-gate", "clearance"],
        rounds: stage === "cleared" ? 0 : progress.rounds,
      });
    case "edited": {
      // No model rewrites an editor's words, so what fails goes straight to a person.
      const pass: Stage[] = event.approved ? [...DRAFTING, "check-gate", "live-gate"] : DRAFTING;
      return change(progress, { undo: CHECKING, pass, rounds: 0, edited: true });
    }
    case "image-wanted":
      return mayChangeImage ? change(progress, { undo: ILLUSTRATING, edited }) : undefined;
    case "image-uploaded": {
      const pass: Stage[] = event.byPerson ? ["illustrate", "image-gate"] : ["illustrate"];
      return mayChangeImage ? change(progress, { undo: ILLUSTRATING, pass, imageVetted: false, edited }) : undefined;
    }
    case "reopened":
      return stage === "dropped" ? progress : undefined;
    case "amended":
      return event.byPerson ? progress : change(progress, { undo: ["live-gate"] });
  }
}

/** Where an event takes an assignment; undefined if it cannot happen at that stage. */
export function transition(position: Position, event: Event, route: Route): Position | undefined {
  const { stage, progress } = position;
  if (event.type === "dropped") return { stage: "dropped", progress };
  if (event.type === "amended" && isOver(stage)) return position;
  if (event.type === "restored") {
    // The last check may be of another wording, so the next change starts with a new one.
    const pass: Stage[] = [...DRAFTING, "check-gate", ...ILLUSTRATING];
    const undo: Stage[] = ["check", "overrule-gate"];
    return { stage: "cleared", progress: change(progress, { pass, undo, findings: "none", rounds: 0 }) };
  }
  const next = afterEvent(position, event);
  const isAwaited = AWAITED.includes(event.type) || (stage === "cleared" && event.type !== "outdated");
  return next && locate(isAwaited && next.planned ? { ...next, planned: false } : next, route);
}
