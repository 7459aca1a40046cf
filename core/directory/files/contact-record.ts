import type { OwnFields } from "../../../d1/schema/directory.ts";

/** An organisation and one way to write to it, as a row of a file holds them. */
export type ContactRecord = {
  /** The organisation. */
  name: string;
  /** The row names no organisation, and `name` is the person's or the address. */
  unnamed?: true;
  email: string | null;
  website: string | null;
  person: string | null;
  /** An ISO 3166 code, such as `CH`. */
  country: string | null;
  /** A language tag, such as `de` or `de-CH`. */
  language: string | null;
  form: "formal" | "informal" | null;
  basis: "consent" | "customer" | "editorial" | "none" | null;
  obtainedFrom: string | null;
  /** An ISO day, like `lastContact` and `repliedAt`. */
  obtainedAt: string | null;
  category: string | null;
  city: string | null;
  description: string | null;
  text: string | null;
  attempts: number | null;
  lastContact: string | null;
  repliedAt: string | null;
  /** Why no mail may go to the address. Only `opt-out` cannot be lifted. */
  blocked: "opt-out" | "bounce" | "operator" | null;
  /** Its profile was removed for good. */
  removed: true | null;
  /** The paths that its profile has or had. */
  profileUrls: string[] | null;
  formerNames: string[] | null;
  organisationId: string | null;
  /** Declared fields by their name, and other columns by their heading. */
  fields: OwnFields;
};

export const EMPTY_RECORD = {
  email: null,
  website: null,
  person: null,
  country: null,
  language: null,
  form: null,
  basis: null,
  obtainedFrom: null,
  obtainedAt: null,
  category: null,
  city: null,
  description: null,
  text: null,
  attempts: null,
  lastContact: null,
  repliedAt: null,
  blocked: null,
  removed: null,
  profileUrls: null,
  formerNames: null,
  organisationId: null,
} satisfies Omit<ContactRecord, "name" | "fields">;

/** The columns of an export, in order. The owner's own follow. */
export const FIELDS = ["name", ...Object.keys(EMPTY_RECORD)] as ("name" | keyof typeof EMPTY_RECORD)[];
