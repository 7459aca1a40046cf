import type { Context } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { locateQuote } from "../../corpus/quotes.ts";
import { sameHost } from "../../corpus/web/public-address.ts";
import type { ProfilePage } from "../../publish/page-formats.ts";
import { askAside } from "../../runs/playbooks/ask-aside.ts";
import type { Checked, Ground } from "../../suggestions/kind.ts";
import { labelOf, ownFieldText } from "../files/own-fields.ts";
import { nameWords, plainName, plainSite } from "../organisations/identity.ts";
import type { Changes } from "../organisations/record.ts";
import { wordingFaults } from "./draft-guard.ts";
import { checkerPlaybook, claimsIn, failedClaims } from "./fact-check.ts";

type Present = Pick<ProfilePage, "name" | "website"> & Partial<ProfilePage>;

/** No page states a category, so it must be too short to claim anything. */
const CATEGORY_WORDS = 4;
const PROSE = ["description", "text"] as const;

/** Whether a page is on a website. One in a folder, as on a platform that many share, has only the pages below that. */
export function isOnSite(website: string | null, url: string | null): boolean {
  if (!website || !url || !sameHost(website, url)) return false;
  return `${plainSite(url).replace(/\?.*/, "")}/`.startsWith(`${plainSite(website).replace(/\?.*/, "")}/`);
}

/** Each new fact as a sentence for the checker, by its field. A category is our own judgement, which no page states. */
function factsIn(ctx: Context, present: Present, { city, fields = {}, name = present.name }: Changes): string[][] {
  const own = Object.entries(fields).flatMap(([field, value]) => {
    const [label, text] = [labelOf(field, ctx.settings.directory.fields), ownFieldText(value)];
    const isNew = text !== "" && text !== ownFieldText(present.fields?.[field] ?? null);
    return isNew ? [[label, `For ${name}, "${label}" is: ${text}.`]] : [];
  });
  return [...(city && city !== present.city ? [["city", `${name} is based in ${city}.`]] : []), ...own];
}

/**
 * Puts what is new in a profile through the fact check. A sentence that it has already is not checked again, since a person may
 * have written it. A message is its sender's word and proves no fact, so against one only the model's own wording is checked.
 */
export async function checkChanges(
  ctx: Context,
  present: Present,
  changes: Changes,
  grounds: Ground[],
): Promise<Checked | Refusal> {
  const { language, articles } = ctx.settings;
  const name = changes.name ?? present.name;
  const arePages = grounds.length > 0 && grounds.every(({ url }) => url !== null);
  const isNamed = grounds.some(({ text }) => ` ${plainName(text)} `.includes(` ${nameWords(name).join(" ")} `));
  if (arePages && changes.name && !isNamed)
    return refusal("FACT_CHECK", `None of the pages that you quote has the name "${name}".`);

  const sentencesOf = (text?: string | null) => (text ?? "").split(/\n\s*\n/).flatMap((one) => claimsIn(one, language));
  const prose = PROSE.map((field) => {
    const old = new Set(sentencesOf(present[field]).map(({ text }) => text));
    return { field, claims: sentencesOf(changes[field]).filter(({ text }) => text && !old.has(text)) };
  });
  const worded = [...prose.flatMap(({ claims }) => claims.map(({ text }) => text)), changes.category ?? ""];
  const guarded = worded.flatMap((text) => wordingFaults(text, articles.forbiddenPhrases));
  if (
    changes.category &&
    changes.category !== present.category &&
    changes.category.split(/\s+/).length > CATEGORY_WORDS
  )
    guarded.push(["LENGTH", `a category has at most ${CATEGORY_WORDS} words`]);
  if (guarded.length > 0) return refusal("GUARD", guarded.map((fault) => fault.join(": ")).join("\n"));
  const facts = (arePages ? factsIn(ctx, present, changes) : []).map(([field = "", sentence = ""]) => ({
    field,
    claims: claimsIn(sentence, "en"),
  }));
  const message = arePages ? [] : grounds.map(({ text }) => text);
  const modelsOwn = prose.map(({ field, claims }) => ({
    field,
    claims: claims.filter(({ text }) => !locateQuote(message, text)),
  }));
  const open = [...modelsOwn, ...facts].filter(({ claims }) => claims.length > 0);
  if (open.length === 0) return { fields: [], firsthand: false };
  if (grounds.length === 0) return refusal("FACT_CHECK", "There is no text to check the new wording against.");

  const checker = await checkerPlaybook(ctx);
  if (refused(checker)) return checker;
  const firsthand = grounds.every(({ url }) => isOnSite(present.website, url));
  const claims = open.flatMap((one) => one.claims);
  const failed = await failedClaims(await askAside(ctx, checker), claims, grounds, { name, isTheirs: firsthand });
  if (refused(failed)) return failed;
  return failed.length > 0
    ? refusal("FACT_CHECK", failed.join("\n"))
    : { fields: open.map(({ field }) => field), firsthand };
}
