const headingOf = (words: string) =>
  new RegExp(
    String.raw`^(?:[#*\d.]+ ?|[A-Z]+\.){0,4}(?:\p{L}+,? (?:and|&|und) )?(?:${words})(?: (?:and|&|und) \p{L}+)?\**(?::| *$)`,
    "imu",
  );

const SECTIONS = [
  headingOf("abstract|summary|background|introduction|zusammenfassung|hintergrund|einleitung"),
  headingOf("methods?|methodology|(?:study )?design|participants|methoden?|methodik"),
  headingOf("(?:main )?results?|findings|ergebnisse|resultate"),
  headingOf("discussion|conclusions?|interpretation|diskussion|schlussfolgerung(?:en)?"),
];

/** Whether a text has the sections of a research report. */
export function isReport(text: string): boolean {
  return SECTIONS.filter((heading) => heading.test(text)).length >= 3;
}
