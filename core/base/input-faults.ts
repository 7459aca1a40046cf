import type { z } from "zod";
import { type Fault, type Refusal, refusal } from "./refusal.ts";

const TYPES: Record<string, string> = {
  string: "use text",
  number: "use a number, such as 1200 or 0.5",
  int: "use a whole number",
  boolean: "use true or false",
  array: "use a list",
  object: "use named fields",
  record: "use named fields",
};

const FORMATS: Record<string, string> = {
  url: "use a whole web address, such as https://example.org",
  email: "use a mail address, such as ada@example.org",
  date: "use a date, such as 2027-03-01",
  datetime: "use a time, such as 2027-03-01T08:00",
};

const UNITS: Record<string, string> = { string: "character", array: "item" };

function bound(words: string, origin: string, limit: number | bigint): string {
  const unit = UNITS[origin];
  return `use ${words} ${limit}${unit ? ` ${unit}${limit === 1 ? "" : "s"}` : ""}`;
}

/** What to do about a value that a schema refuses. A message of the schema's own comes before this one. */
export function cureFor(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined || issue.input === null) return "fill this in";
  switch (issue.code) {
    case "invalid_type":
      return TYPES[issue.expected] ?? "use another kind of value";
    case "too_small":
      if (issue.minimum === 1 && issue.origin === "string") return "fill this in";
      return bound(issue.inclusive === false ? "more than" : "at least", issue.origin, issue.minimum);
    case "too_big":
      return bound(issue.inclusive === false ? "less than" : "at most", issue.origin, issue.maximum);
    case "invalid_format":
      return FORMATS[issue.format] ?? "use only the characters that this field takes";
    case "invalid_value":
      return `use one of ${issue.values.map(String).join(", ")}`;
    case "unrecognized_keys":
      return `leave out ${issue.keys.join(", ")}: there is no such field`;
    case "invalid_key":
      return issue.issues[0]?.message ?? "use another name";
    case "invalid_union": {
      // An alternative of the right type knows best what is wrong.
      const near = issue.errors.flat().find(({ code }) => code !== "invalid_type");
      return near?.message ?? "use one of the kinds of value that this field takes";
    }
    default:
      return "use another value";
  }
}

export function faultsRefusal(faults: Fault[], code = "INVALID_INPUT"): Refusal {
  const lines = faults.map(({ field, message }) => (field ? `${field}: ${message}` : message));
  return refusal(code, lines.join("\n"), { faults });
}

/** A value as its schema reads it, or a refusal that says in plain words what to change in each field. */
export function checked<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  code?: string,
): z.output<Schema> | Refusal {
  const { data, error } = schema.safeParse(value, { error: cureFor });
  const faults = error?.issues.map(({ path, message }) => ({ field: path.join("."), message }));
  return faults ? faultsRefusal(faults, code) : (data as z.output<Schema>);
}
