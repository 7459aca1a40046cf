import type { Usage } from "@anthropic-ai/sdk/resources/messages";
import type { DeskName } from "../../core/base/settings/editorial.ts";
import type { Delivered } from "../stand-ins/mail/mailbox.ts";

type Dated<Entry> = (Entry & { at: number })[];

/** A story, a paper or an interviewee's answers. The article on it has `title` in its own. */
export interface Text {
  desk: DeskName;
  title: string;
  sentences: string[];
}

/** Whether an interviewee asked for this mail on their page. It is timed as a reply. */
export const isFreshLink = ({ text }: Delivered): boolean => /(fresh link:|neuen Link\.)\s+http/.test(text);

/** What the stand-ins received, what the world did and what its operator was shown. None of it is read from the database. */
export class Ledger {
  readonly mails: Dated<Delivered> = [];
  readonly modelCalls: Dated<{ model: string; usage?: Usage }> = [];
  readonly images: Dated<{ model: string; prompt: string }> = [];
  readonly webRequests: Dated<{ url: string }> = [];
  readonly deployments: Dated<object> = [];
  /** Each version of each file that was served, from when it first was. */
  readonly pages: Dated<{ path: string; text: string }> = [];
  /** The paths that are served now. */
  served: string[] = [];
  /** The claims that were put to the fact checker. */
  readonly claims: Dated<{ claim: string }> = [];
  /** The articles of which the model was told that they are accepted. */
  readonly submissions: Dated<{ title: string }> = [];

  readonly texts: Text[] = [];
  /** Mail that the desk has acknowledged. `secret` occurs in that mail alone. */
  readonly letters: Dated<{ from: string; messageId: string; secret: string; needsAnswer: boolean }> = [];
  /** The interviews that their person has confirmed. */
  readonly confirmations: Dated<{ title: string }> = [];
  /** Opt-outs and hard bounces that the desk has acknowledged. */
  readonly optOuts: Dated<{ address: string }> = [];
  /** The address of everybody in the world but the operator. */
  readonly people = new Set<string>();
  /** While the kill switch was pulled. */
  readonly pauses: { from: number; to: number }[] = [];
  /** What the cockpit showed the operator, and what they made of it. */
  readonly shown: Dated<{ kind: string; title: string; text: string; decision: "approve" | "reject" | "leave" }> = [];
}
