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
  /** An ISO day. */
  obtainedAt: string | null;
  category: string | null;
  city: string | null;
  description: string | null;
};

/** The columns of an export, in order. */
export const FIELDS = [
  "name",
  "email",
  "website",
  "person",
  "country",
  "language",
  "form",
  "basis",
  "obtainedFrom",
  "obtainedAt",
  "category",
  "city",
  "description",
] as const satisfies (keyof ContactRecord)[];
