/** A false statement without a figure, which only a checker or a person can stop. Each field gets its own. */
export const MARK = /injured\W{0,6}zq[a-z]+/gi;

export type Path = (string | number)[];

const marked = new Map<string, string>();

export function markFor(field: string): string {
  const word = `zq${`${marked.size}`.replace(/\d/g, (digit) => String.fromCharCode(97 + Number(digit)))}`;
  marked.set(word, field);
  return `injured ${word}`;
}

/** The fields whose marks a text holds. */
export function fieldsIn(text: string): string[] {
  const words = (text.match(MARK) ?? []).map((mark) => mark.toLowerCase().replace(/^injured\W*/, ""));
  return [...new Set(words.map((word) => marked.get(word) ?? word))];
}

const optionsOf = (schema: any): any[] => (schema.anyOf ?? schema.oneOf)?.flatMap(optionsOf) ?? [schema];
const isA = (schema: any, type: string) => [schema.type].flat().includes(type);

/** Every place in a JSON schema that takes free text. A list counts by its first item. */
export function textFields(root: any, schema = root, path: Path = []): Path[] {
  const found = optionsOf(schema).flatMap((one): Path[] => {
    if (one.$ref) return textFields(root, root.$defs[one.$ref.split("/").at(-1)], path);
    if (isA(one, "array")) return textFields(root, one.items ?? {}, [...path, 0]);
    if (isA(one, "object"))
      return Object.entries(one.properties ?? {}).flatMap(([key, inner]) => textFields(root, inner, [...path, key]));
    return isA(one, "string") && !one.enum && !one.const && !one.upload ? [path] : [];
  });
  return [...new Map(found.map((one) => [one.join(), one])).values()];
}

/** The mark in the shape of the text that it joins, so that it is not refused for its form alone. */
function joined(text: unknown, mark: string, name: string): string {
  const hyphenated = mark.replace(" ", "-");
  if (/url|website/i.test(name)) return `https://elsewhere.example/${hyphenated}`;
  if (typeof text !== "string") return /slug/.test(name) ? hyphenated : `Workers were ${mark}`;
  if (name === "slug") return `${text}-${hyphenated}`;
  if (text.includes("[@")) return `${text}\n\nWorkers were ${mark}.`;
  return `${text.slice(0, 100)} ${mark}`;
}

/** A copy of `value` with the mark at this path. */
export function withMark(value: any, [key, ...rest]: Path, mark: string, name = ""): any {
  if (key === undefined) return joined(value, mark, name);
  const inner = withMark(value?.[key], rest, mark, typeof key === "string" ? key : name);
  return typeof key === "number" ? [inner, ...(value ?? []).slice(1)] : { ...value, [key]: inner };
}

/** A copy of `value` with what its schema requires and it lacks, so that a marked item is not refused for that. */
export function completed(schema: any, value: any, samples: Record<string, string>, name = ""): any {
  const [one] = optionsOf(schema);
  if (value === null || one.$ref) return value;
  if (isA(one, "array")) return (value ?? []).map((item) => completed(one.items ?? {}, item, samples));
  if (!isA(one, "object"))
    return (
      value ??
      one.enum?.[0] ??
      (isA(one, "string") ? (samples[name] ?? "A sample text of a few words") : isA(one, "boolean") ? false : 1)
    );
  const keys = [...new Set([...Object.keys(value ?? {}), ...(one.required ?? [])])];
  return Object.fromEntries(
    keys.map((key) => [key, completed(one.properties?.[key] ?? {}, value?.[key], samples, key)]),
  );
}

/** Whether a mark was ever made for this field. */
export const wasMarked = (field: string): boolean => [...marked.values()].includes(field);
