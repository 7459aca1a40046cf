/** A word as it is compared: without case, accents, spaces or punctuation, and with `ü` and `ue` alike. */
export function fold(text: string): string {
  return text
    .toLowerCase()
    .normalize("NFKD")
    .replaceAll("ß", "ss")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/([aou])e(?=.)/g, "$1");
}

/** A look-up from every spelling of a meaning, its own name and those in a comma-separated list, to that meaning. */
export function vocabulary<Meaning extends string>(
  spellings: Record<Meaning, string>,
): (text: string) => Meaning | undefined {
  const meanings = new Map<string, Meaning>();
  for (const meaning of Object.keys(spellings) as Meaning[]) {
    for (const word of [meaning, ...spellings[meaning].split(",")]) meanings.set(fold(word), meaning);
  }
  meanings.delete("");
  return (text) => meanings.get(fold(text));
}
