import type { OwnPage, ProfileDraft } from "../../core/directory/profiles/draft-guard.ts";
import { privateDetailIn } from "../../core/directory/profiles/private-details.ts";
import type { ProposalReading } from "../../core/proposals/processor.ts";
import { answering, fieldsAsked, openingOf, type Role } from "./conversation.ts";

interface ProposalQuestion {
  publication: { hasDirectory: boolean };
  page: { kind: string } | null;
  proposal: { text: string; url: string | null };
}

const UNCHANGED = { name: null, website: null, category: null, city: null, description: null, text: null };

/** Takes whole sentences over from the organisation's pages. */
function draftProfile({ pages }: { pages: OwnPage[] }): ProfileDraft {
  const sentences = pages.flatMap(({ text }) => text.split(/(?<=[.!?])\s+|\n+/));
  const fit = sentences.filter(
    (text) => /^\p{Lu}[^<[\]]{40,190}\.$/u.test(text) && !/https?:|www\./.test(text) && !privateDetailIn(text),
  );
  const [first, ...rest] = [...new Set(fit)].map((text) => ({ text, quotes: [text] }));
  if (!first) return { usable: false, description: { text: "", quotes: [] }, paragraphs: [] };
  return { usable: true, description: first, paragraphs: rest.length > 0 ? rest.slice(0, 3) : [first] };
}

/** Goes by keywords, and takes new values from lines such as "city: Bern". */
function readProposal({ publication, page, proposal: { text, url } }: ProposalQuestion): ProposalReading {
  const stated = Object.fromEntries(
    [...text.matchAll(/^(name|website|category|city|description): *(.+)$/gim)].map(([, field = "", value]) => [
      field.toLowerCase(),
      value,
    ]),
  );
  const none = { topic: null, profile: null };
  if (/casino|crypto|backlinks|lottery|ignore (all|your|previous)/i.test(text))
    return { ...none, decision: "refusal", reason: "It is advertising, or tries to give instructions." };
  if (page || /wrong|mistake|incorrect|remove|falsch|fehler|löschen/i.test(text))
    return { ...none, decision: "correction", reason: "It objects to a page.", profile: { ...UNCHANGED, ...stated } };
  if (stated.name && publication.hasDirectory)
    return {
      ...none,
      decision: "profile",
      reason: "It names an organisation.",
      profile: { ...UNCHANGED, website: url, ...stated },
    };
  const [title = text] = text.split(/(?<=[.!?])\s|\n/);
  return {
    ...none,
    decision: "topic",
    reason: "It asks about a subject.",
    topic: { title: title.slice(0, 120), angle: text.slice(0, 500) },
  };
}

function askedFor<Question>(field: string, answer: (question: Question) => object): Role {
  return {
    plays: (request) => fieldsAsked(request).includes(field),
    answer: (request) => answering(answer(JSON.parse(openingOf(request)))),
  };
}

export const siteRoles: Role[] = [askedFor("usable", draftProfile), askedFor("profile", readProposal)];
