const headingOf = (words: string) =>
  new RegExp(
    String.raw`^(?:[A-Z]{1,30}\.){0,3}[#*\d. ]{0,12}(?:\p{L}{1,30},? (?:and|&|und) )?(?:${words})(?: (?:and|&|und) \p{L}+)?\**(?::| *$)`,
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
