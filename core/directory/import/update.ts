import type { OwnFields } from "../../../d1/schema/directory.ts";
import type { DeclaredFields } from "../../base/settings/public.ts";
import type { ContactRecord } from "../files/contact-record.ts";
import { declaredAs, labelOf, ownFieldText } from "../files/own-fields.ts";
import { plainName } from "../organisations/identity.ts";
import { DETAILS, formerNamesBeside, type OrganisationRecord, union, wasCorrected } from "../organisations/record.ts";

// What a row changes in the organisation that it means.

const sameAddress = (a: string, b: string) => a.replace(/\/$/, "") === b.replace(/\/$/, "");

/** A row's own fields: those of the organisation, and the undeclared ones, which go with its contact if it has one. */
export function fieldsOf(row: ContactRecord, declared: DeclaredFields): { own: OwnFields; extras: OwnFields } {
  const entries = Object.entries(row.fields);
  const isOwn = ([name]: [string, unknown]) => !row.email || name in declared;
  return {
    own: Object.fromEntries(entries.filter(isOwn)),
    extras: Object.fromEntries(entries.filter((entry) => !isOwn(entry))),
  };
}

/** `stored` with `added`, less the undeclared columns that have since come in as a declared field. */
export function withFields(stored: OwnFields, added: OwnFields, own: OwnFields, declared: DeclaredFields): OwnFields {
  const kept = Object.entries(stored).filter(
    ([name]) => name in declared || !((declaredAs(name, declared) ?? "") in own),
  );
  return { ...Object.fromEntries(kept), ...added };
}

/**
 * An empty cell erases nothing. A former name, and a value that an edit or a merge has replaced, change nothing either:
 * `kept` names those. `personal` says that the record is only named after its contact, which is no name to remember.
 */
export function updatedBy(
  row: ContactRecord,
  record: OrganisationRecord,
  { declared, personal, ownPath }: { declared: DeclaredFields; personal: boolean; ownPath?: string },
): { record: OrganisationRecord; kept: string[] } {
  const next = { ...record };
  const kept: string[] = [];
  function takes(field: string, label: string, stored: OwnFields[string] | null, value: OwnFields[string]): boolean {
    if (ownFieldText(stored) === ownFieldText(value)) return true;
    const isFormer = field === "name" && record.formerNames.some((name) => plainName(name) === plainName(row.name));
    if (!isFormer && !wasCorrected(record, field, value)) return true;
    kept.push(label);
    return false;
  }
  for (const field of DETAILS) {
    const value = field === "name" && row.unnamed ? null : row[field];
    if (value === null || (field === "website" && sameAddress(value, record.website ?? ""))) continue;
    if (takes(field, field, record[field], value)) next[field] = value;
  }
  const { own } = fieldsOf(row, declared);
  const taken = Object.entries(own).filter(([name, value]) =>
    takes(`fields.${name}`, labelOf(name, declared), record.fields[name] ?? null, value),
  );
  next.fields = withFields(record.fields, Object.fromEntries(taken), own, declared);
  if (row.formerNames || next.name !== record.name)
    next.formerNames = formerNamesBeside(next.name, [
      ...record.formerNames,
      ...(row.formerNames ?? []),
      ...(personal ? [] : [record.name]),
    ]);
  next.formerPaths = union(record.formerPaths, row.profileUrls?.filter((path) => path !== ownPath) ?? []);
  return { record: next, kept };
}
