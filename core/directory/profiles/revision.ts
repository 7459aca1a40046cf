import type { OwnFields } from "../../../d1/schema/directory.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import type { DeclaredFields } from "../../base/settings/public.ts";
import { type ProfilePage, profilePage } from "../../publish/page-formats.ts";
import { labelOf, ownFieldText } from "../files/own-fields.ts";
import { type Changes, DETAILS, type OrganisationRecord } from "../organisations/record.ts";
import { privateDetailIn } from "./private-details.ts";

// What of an organisation's record may be public, and how that differs from what is.

/** The part of a profile that comes from the record. */
export type Shown = Pick<ProfilePage, (typeof DETAILS)[number] | "fields" | "formerPaths">;

export interface Difference {
  field: string;
  onSite: string;
  onRecord: string;
}

export function publicFields(fields: OwnFields, declared: DeclaredFields): OwnFields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => declared[name]?.public));
}

/** A value that holds a mail address or a telephone number is left out, or stays as `shown` has it. */
export function publicPart(record: OrganisationRecord, declared: DeclaredFields, shown?: Shown): Shown {
  const open = <Value extends OwnFields[string] | null>(value: Value, otherwise: Value | undefined) =>
    privateDetailIn(ownFieldText(value)) ? (otherwise ?? null) : value;
  const fields = Object.entries(publicFields(record.fields, declared)).flatMap(([name, value]) => {
    const safe = open(value, shown?.fields[name]);
    return safe === null ? [] : [[name, safe] as const];
  });
  return {
    name: open(record.name, shown?.name) ?? record.name,
    website: profilePage.shape.website.safeParse(open(record.website, shown?.website)).data ?? null,
    category: open(record.category, shown?.category),
    city: open(record.city, shown?.city),
    description: open(record.description, shown?.description),
    text: open(record.text, shown?.text),
    fields: Object.fromEntries(fields),
    formerPaths: record.formerPaths,
  };
}

/** A profile with those fields of the edited record that the edit named. What an import has changed besides stays unpublished. */
export function withEdit(shown: Shown, record: OrganisationRecord, changes: Changes, declared: DeclaredFields): Shown {
  const given = ([...DETAILS, "formerPaths"] as const).filter((field) => changes[field] !== undefined);
  const isNamed = ([name]: [string, unknown]) => changes.fields?.[name] !== undefined;
  const fields = [
    ...Object.entries(shown.fields).filter((entry) => !isNamed(entry)),
    ...Object.entries(record.fields).filter(isNamed),
  ];
  return {
    ...shown,
    ...Object.fromEntries(given.map((field) => [field, record[field]])),
    fields: publicFields(Object.fromEntries(fields), declared),
  };
}

/** Each public value as text, by what the cockpit calls it. */
export function textsOf(shown: Shown, declared: DeclaredFields): [string, string][] {
  const own = Object.keys(declared).filter((name) => declared[name]?.public);
  return [
    ...DETAILS.map((field): [string, string] => [field, shown[field] ?? ""]),
    ...own.map((name): [string, string] => [labelOf(name, declared), ownFieldText(shown.fields[name])]),
    ["former addresses", shown.formerPaths.toSorted().join("\n")],
  ];
}

export function differencesBetween(shown: Shown, next: Shown, declared: DeclaredFields): Difference[] {
  const before = textsOf(shown, declared);
  return textsOf(next, declared)
    .map(([field, onRecord], n) => ({ field, onSite: before[n]?.[1] ?? "", onRecord }))
    .filter(({ onSite, onRecord }) => onSite !== onRecord);
}

/** What publishing the record would change. */
export function unpublished(record: OrganisationRecord, shown: Shown, declared: DeclaredFields): Difference[] {
  return differencesBetween(shown, publicPart(record, declared, shown), declared);
}

export function privacyRefusal(shown: Shown): Refusal | undefined {
  const texts = [...DETAILS.map((field) => shown[field]), ...Object.values(shown.fields).map(ownFieldText)];
  const found = privateDetailIn(texts.join("\n"));
  if (found)
    return refusal("PRIVATE_DETAIL", `A profile shows no mail address or telephone number. Take out ${found}.`);
}
