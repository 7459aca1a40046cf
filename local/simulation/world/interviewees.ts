import { HOUR, MINUTE } from "../../../core/base/time.ts";
import type { Delivered } from "../../stand-ins/mail/mailbox.ts";
import { answerTo, rawOf } from "../../stand-ins/mail/post.ts";
import { isFreshLink } from "../ledger.ts";
import { writeText } from "./texts.ts";
import { persisting, type World } from "./world.ts";

const QUESTION = /^\d+\. /gm;
const PERSONAL_LINK = /http\S+\/interview\/\S+/;
const CONFIRMING = 0.8;
const FRESH_LINK_COMES = 202;

/** What a contact who has said yes does with each further mail: answers the questions, and mostly confirms the text. */
export function takePart(world: World, organisation: string, mail: Delivered): void {
  const chance = world.chance.of("interview", organisation);
  const later = world.now() + chance.of("delay").between(10 * MINUTE, 20 * HOUR);
  const link = PERSONAL_LINK.exec(mail.text)?.[0];
  const questions = mail.text.match(QUESTION)?.length ?? 0;
  const at = isFreshLink(mail) ? world.now() + 2 * MINUTE : later;
  if (link && chance.of("confirms").hits(CONFIRMING)) world.plan(at, () => confirm(world, organisation, link));
  if (!link && questions > 0) world.plan(later, () => answer(world, organisation, mail, questions));
}

async function answer(world: World, organisation: string, mail: Delivered, questions: number): Promise<void> {
  const { ledger, stack, chance } = world;
  if (ledger.texts.some(({ title }) => title === organisation)) return;
  const { sentences } = writeText("news", chance.of("answers", organisation), questions);
  ledger.texts.push({ desk: "interviews", title: organisation, sentences });
  const letter = answerTo(mail, sentences.map((sentence, n) => `${n + 1}. ${sentence}`).join("\n\n"));
  const raw = await rawOf(letter);
  await persisting(() => stack.outside.mail.post.deliver(raw, { from: letter.from, to: letter.to }));
}

async function confirm({ ledger, stack, now }: World, organisation: string, link: string): Promise<void> {
  const open = (init?: RequestInit) =>
    persisting(async () => {
      const response = await stack.runtime.fetch(new Request(link, init));
      const page = await response.text();
      if (response.status >= 500) throw new Error(`An interviewee's page answered ${response.status}: ${page}`);
      return { page, status: response.status };
    });
  const hash = /name="hash" value="(\w+)"/.exec((await open()).page)?.[1];
  if (!hash || ledger.confirmations.some(({ title }) => title === organisation)) return;
  const { status } = await open({ method: "POST", body: new URLSearchParams({ hash, choice: "confirm" }) });
  if (status !== FRESH_LINK_COMES) ledger.confirmations.push({ at: now(), title: organisation });
}
