import { type Identity, nameWords, plainName, plainSite } from "./identity.ts";
import { type OrganisationRecord, wasCorrected } from "./record.ts";

// Which stored organisation a row, a proposal or a leftover of an older format means.

export interface Sought extends Identity {
  /** From an export. */
  id?: string | null;
  /** `name` is only the person's, or their address. */
  unnamed?: boolean;
  /** The organisation that its address is a contact of. `personal` if that is only named after them. */
  contactAt?: { id: string; personal: boolean };
}

export interface Candidate {
  record: OrganisationRecord;
  contacts: number;
  /** The ids of those that were merged into it. */
  formerIds: string[];
  /** An earlier row of the same file meant it. */
  inThisFile: boolean;
  removed: boolean;
}

export interface Match<Found> {
  /** The one that it surely means. */
  same?: Found;
  /** Those that it may mean, or may mean as well. A person is asked. */
  maybe: Found[];
}

type Agreement = "same" | "open" | "other";

interface Evidence {
  id: boolean;
  /** `alike` where all words of one name are in the other. */
  name: "same" | "alike" | "open" | "other";
  city: Agreement;
  site: Agreement;
  contact: boolean;
  /** The same name and the same city, or both without one. */
  exact: boolean;
}

/** So many organisations with one name, or one website, are a chain or share a platform. */
const COMMON = 3;

function agreement(record: OrganisationRecord, field: "city" | "website", value: string | null): Agreement {
  const [stored, plain] = [record[field], field === "city" ? plainName : plainSite];
  if (value === null || stored === null) return "open";
  return stored === value || plain(stored) === plain(value) || wasCorrected(record, field, value) ? "same" : "other";
}

function nameAgreement(record: OrganisationRecord, sought: Sought): Evidence["name"] {
  if (record.name === sought.name) return "same";
  const [names, wanted] = [
    [record.name, ...record.formerNames],
    [sought.name, ...(sought.formerNames ?? [])],
  ];
  if (names.some((name) => wanted.some((other) => plainName(name) === plainName(other)))) return "same";
  if (sought.unnamed || (sought.contactAt?.id === record.id && sought.contactAt.personal)) return "open";
  const words = new Set(nameWords(sought.name));
  const isAlike = (other: Set<string>) => words.isSubsetOf(other) || words.isSupersetOf(other);
  return names.some((name) => isAlike(new Set(nameWords(name)))) ? "alike" : "other";
}

function evidenceFor(sought: Sought, { record, formerIds }: Candidate): Evidence {
  const [name, city] = [nameAgreement(record, sought), agreement(record, "city", sought.city)];
  return {
    id: [record.id, ...formerIds].includes(sought.id ?? ""),
    name,
    city,
    site: agreement(record, "website", sought.website),
    contact: sought.contactAt?.id === record.id,
    exact: name === "same" && (city === "same" || (sought.city === null && record.city === null)),
  };
}

/** A file that lists an organisation with two names, cities or ids lists two. A person is one wherever they live. */
function listedApart(sought: Sought, candidate: Candidate, { id, name, city, contact }: Evidence): boolean {
  if (!candidate.inThisFile || id) return false;
  if (contact && (sought.unnamed || sought.contactAt?.personal)) return false;
  return Boolean(sought.id) || name === "alike" || name === "other" || city === "other";
}

/** How surely it is the same organisation, with 1 as the surest. Undefined if that is not sure. */
function rankOf(evidence: Evidence, { contacts }: Candidate): number | undefined {
  const { id, name, city, site, contact, exact } = evidence;
  if (id && (contact || site === "same" || name !== "other")) return 1;
  if (contact && name === "same" && city !== "other") return 2;
  if (exact && (city === "same" || site !== "other")) return 3;
  if (name === "same" && city === "open" && site !== "other" && !contact) return 4;
  if (contact && (name === "same" || name === "open" || site === "same")) return 5;
  if (contact && contacts === 1 && site !== "other") return 5;
  if (name === "same" && site === "same") return 6;
  if (site === "same" && city !== "other" && name !== "other") return 7;
}

interface Compared<Found> {
  candidate: Found;
  evidence: Evidence;
  apart: boolean;
  rank: number | undefined;
}

/** Whether to ask about one of `all`, where none is sure. */
function mayBeSame({ candidate, evidence, apart }: Compared<Candidate>, all: Compared<Candidate>[]): boolean {
  const { id, name, city, site, contact } = evidence;
  const isTelling = (shares: (other: Evidence) => boolean) =>
    candidate.removed || all.filter((other) => shares(other.evidence)).length < COMMON;
  if (id || (contact && !apart)) return true;
  if (contact || site === "same") return isTelling((other) => other.site === "same" || other.name === "same");
  if (name !== "same" && name !== "alike") return false;
  const isElsewhere = city === "other" && (apart || site === "other");
  return !isElsewhere && isTelling((other) => other.name === name);
}

/** Of several that are equally sure, the one that more speaks for. */
function singleOut<Found extends Compared<Candidate>>(sought: Sought, equals: Found[]): Found | undefined {
  const tests: ((found: Found) => boolean)[] = [
    ({ evidence }) => evidence.site === "same",
    ({ evidence, candidate }) => evidence.exact && candidate.record.name === sought.name,
    ({ evidence, candidate }) => evidence.exact && candidate.record.city === sought.city,
  ];
  const left = tests.reduce((some, test) => (some.some(test) ? some.filter(test) : some), equals);
  // Records that nothing tells apart are being asked about already. A further one would only be their double.
  if (left.every(({ evidence }) => evidence.exact)) return left.at(-1);
  return left.length === 1 ? left[0] : undefined;
}

/** `candidates` are those that share a key, the id or the contact, oldest first. */
export function match<Found extends Candidate>(sought: Sought, candidates: Found[]): Match<Found> {
  const all = candidates.map((candidate) => {
    const evidence = evidenceFor(sought, candidate);
    const apart = listedApart(sought, candidate, evidence);
    return { candidate, evidence, apart, rank: apart ? undefined : rankOf(evidence, candidate) };
  });
  const best = Math.min(...all.flatMap(({ rank }) => rank ?? []));
  const same = singleOut(
    sought,
    all.filter(({ rank }) => rank === best),
  );
  const maybe = all.filter((one) => {
    if (!same) return one.rank === best || mayBeSame(one, all);
    return one !== same && one.rank !== undefined && mayBeSame(one, all);
  });
  return { same: same?.candidate, maybe: maybe.map(({ candidate }) => candidate) };
}
