// The model says what a mail asks for. Code holds that against the mail, and makes a suggestion of it.
import { mentions } from "../../base/mentions.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import type { DeclaredFields } from "../../base/settings/public.ts";
import { normaliseAddress } from "../../directory/address.ts";
import type { Profile } from "../../directory/contacts.ts";
import { nameWords, plainName, plainSite } from "../../directory/organisations/identity.ts";
import { DETAILS } from "../../directory/organisations/record.ts";
import type { Draft } from "../../editorial/draft.ts";
import { draftFile } from "../../editorial/draft-file.ts";
import type { Request } from "../../suggestions/suggestion.ts";
import { linksIn } from "../outbound/text-guard.ts";
import type { Change, Reading } from "./triage.ts";

interface Page {
  id: string;
  url?: string;
}

/** What the model had before it. */
export interface Shown {
  /** The mail's subject and text. */
  said: string;
  profiles: Page[];
  articles: (Page & { draft: Draft })[];
  fields: DeclaredFields;
}

/** The fact check reads the prose, and a category is our own judgement. */
const WORDED = ["description", "text", "category"];

const NOT_NAMED = refusal("NOT_NAMED", "The mail does not say which page it means.");
const NOT_IN_MAIL = refusal("NOT_IN_MAIL", "The model gave a value that the mail does not have.");

const isDetail = (field: string) => DETAILS.some((detail) => detail === field);
const withScheme = (link: string) => (/^https?:\/\//i.test(link) ? link : `https://${link}`);

function standsIn(said: string, { field, value }: Change["values"][number]): boolean {
  if (value === "" || WORDED.includes(field)) return true;
  if (field === "website")
    return linksIn(said).some(
      (link) => !link.includes("@") && plainSite(withScheme(link)) === plainSite(withScheme(value)),
    );
  const words = new Set(plainName(said).split(" "));
  return nameWords(value).every((word) => words.has(word));
}

function inputOf(values: Change["values"], { said, fields: declared }: Shown): { input: object } | Refusal {
  if (values.length === 0 || values.some(({ field }) => !isDetail(field) && !declared[field]?.public))
    return refusal("NO_SUCH_FIELD", "It asks for nothing that a profile shows.");
  if (!values.every((one) => standsIn(said, one))) return NOT_IN_MAIL;
  const entries = values.map(({ field, value }): [string, string | null] => [
    field,
    (value && field === "website" ? withScheme(value) : value) || null,
  ]);
  const own = entries.filter(([field]) => !isDetail(field));
  const details = Object.fromEntries(entries.filter(([field]) => isDetail(field)));
  return { input: { ...details, ...(own.length > 0 && { fields: Object.fromEntries(own) }) } };
}

function articleRequest({ page, passages }: Change, shown: Shown): Request | Refusal {
  const article = shown.articles.find(({ url }) => url === page);
  if (!article || passages.length === 0) return NOT_NAMED;
  const draft = { ...article.draft };
  for (const { wrong, right } of passages) {
    if (wrong === "" || draft.body.split(wrong).length !== 2)
      return refusal("PASSAGE_NOT_FOUND", "The article does not have the passage exactly once.");
    draft.body = draft.body.replace(wrong, () => right);
    // The description often repeats the first sentence.
    draft.description = draft.description.replace(wrong, () => right);
  }
  return { operation: "article_edit", input: { id: article.id, text: draftFile(draft) } };
}

/** The suggestion that a correction or a wish to be listed amounts to. It can only be about a page that the model was shown. */
export function requestFor(change: Change, shown: Shown): Request | Refusal {
  const { action, page, values } = change;
  if (action === "edit-article") return articleRequest(change, shown);
  const id = shown.profiles.find(({ url }) => url === page)?.id;
  if (action !== "add-profile" && !id) return NOT_NAMED;
  if (action === "unlist-profile") return { operation: "profile_unlist", input: { id } };
  const given = inputOf(values, shown);
  if (refused(given)) return given;
  return action === "add-profile"
    ? { operation: "profile_add", input: given.input }
    : { operation: "profile_edit", input: { ...given.input, id } };
}

/** A colleague becomes a contact at the sender's own organisation. */
export function colleagueRequest(
  colleague: Reading["colleague"],
  sender: Pick<Profile, "name" | "website" | "city" | "country" | "language">,
  said: string,
): Request | Refusal {
  const email = normaliseAddress(colleague?.email ?? "");
  if (!email || !mentions(said, email)) return refusal("NO_ADDRESS", "The mail does not give the colleague's address.");
  const { name, website, city, country, language } = sender;
  const person = standsIn(said, { field: "person", value: colleague?.person ?? "" }) && colleague?.person;
  const known = Object.entries({ name, email, person, website, city, country, language }).filter(([, value]) => value);
  return {
    operation: "contact_add",
    input: Object.fromEntries(known),
    reason: "A contact at this organisation has answered our mail, and says that this colleague is the one to ask.",
    evidence: [{ quote: email, url: null }],
  };
}
