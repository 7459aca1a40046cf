import type { Interview, InterviewText } from "../../d1/schema/interviews.ts";
import { audited } from "../base/audit.ts";
import type { Context, Write } from "../base/context.ts";
import { hashOf } from "../base/ids.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { claimDaily } from "../base/tallies.ts";
import { addWritings } from "./answers/writings.ts";
import { amend, findInterview, move } from "./interviews.ts";
import { linkConfirms, type Opened, onlyIfLinkConfirms, sendAnotherLink } from "./links.ts";
import { forgetPictures, type PictureIds, type Pictures, storePictures } from "./pictures.ts";
import { withdraw } from "./withdrawal.ts";

export const MAX_CORRECTIONS = 5000;
const TRIES_PER_DAY = 10;

interface Decision extends Pictures {
  choice: "confirm" | "correct" | "withdraw";
  /** Of the text that the page showed. */
  hash: string;
  corrections: string;
}

/** What came of a decision. To confirm by an outdated link only asks for a fresh one. */
type Deed = Decision["choice"] | "ask_link";

export const hashOfText = (text: InterviewText | null): string => hashOf(JSON.stringify(text));

function decisionRefusal(row: Interview, { choice, hash, corrections }: Decision): Refusal | undefined {
  if (row.stage !== "review" || hash !== hashOfText(row.text))
    return refusal("CHANGED", "The text is not the one that was shown.");
  if (choice === "confirm" && corrections)
    return refusal("UNSENT_CORRECTIONS", "Corrections were typed, but not sent.");
  if (choice === "correct" && !corrections) return refusal("NO_CORRECTIONS", "No corrections were typed.");
  if (corrections.length > MAX_CORRECTIONS) return refusal("TOO_LARGE", "The corrections are too long.");
}

async function record(
  ctx: Context,
  row: Interview,
  deed: Deed,
  moves: Write | Refusal,
  more?: Write,
): Promise<Deed | Refusal> {
  return refused(moves)
    ? moves
    : ((await ctx.commit(moves, more, audited(ctx, `interviewee_${deed}`, row.id))) ?? deed);
}

async function carryOut(
  ctx: Context,
  opened: Opened,
  { choice, corrections }: Decision,
  pictures: PictureIds,
): Promise<Deed | Refusal> {
  const { row } = opened;
  if (choice === "correct")
    return record(ctx, row, choice, addWritings(ctx, row, "corrections", [corrections], pictures));
  if (await linkConfirms(ctx, opened))
    return record(ctx, row, choice, move(ctx, row, "confirmed", pictures), onlyIfLinkConfirms(ctx, row));
  const link = await sendAnotherLink(ctx, row, { askedFor: true });
  return record(ctx, row, "ask_link", refused(link) ? link : [amend(ctx, row, pictures), link]);
}

/** Carries out what the person chose on their page. Confirming and correcting work once for each text, withdrawing at any time. */
export async function decide(ctx: Context, opened: Opened, decision: Decision): Promise<Deed | Refusal> {
  const { row } = opened;
  if (decision.choice === "withdraw") return record(ctx, row, "withdraw", await withdraw(ctx, row));
  const enough = refusal("DAILY_CAP", "That was the last try for today.");
  const unfit =
    decisionRefusal(row, decision) ?? (await ctx.commit(claimDaily(ctx, `interview:${row.id}`, TRIES_PER_DAY, enough)));
  const pictures = unfit ?? (await storePictures(ctx, row, decision));
  if (refused(pictures)) return pictures;
  const deed = await carryOut(ctx, opened, decision, pictures);
  // A second click may have come first, with the very same pictures.
  const now = await findInterview(ctx, row.id);
  for (const old of [row, pictures])
    await forgetPictures(ctx, old, refused(now) ? { portrait: null, logo: null } : now);
  return deed;
}
