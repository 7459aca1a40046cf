const MAX_LENGTH = 100;

function fitting(words: string[], gap: string): string {
  return words.filter((_, n) => words.slice(0, n + 1).join(gap).length <= MAX_LENGTH).join(gap);
}

/** An interview's slug and keyword. No model writes them, since all that is checked is what the person confirms, such as the title. */
export function labelsOf(title: string): { slug: string; keyword: string } {
  const plain = title.toLowerCase().replaceAll("ß", "ss").normalize("NFKD").replace(/\p{M}/gu, "");
  // A slug would turn 1.5 into 1-5, so it leaves such figures out.
  const words = plain.replace(/\d+([.,'’]\d+)+/g, " ").match(/[a-z0-9]+/g) ?? [];
  return { slug: fitting(words, "-"), keyword: fitting(title.trim().split(/\s+/), " ") };
}
