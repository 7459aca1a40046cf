const NOTICE =
  /^\W{0,3}(correct(ion|ed)s?|clarification|updated?|editor['’]?s['’]? note|erratum|retraction|korrektur|korrigendum|berichtigung|richtigstellung|nachtrag|anmerkung der redaktion|rectificatif|an earlier version|this (article|story) (was|has been)|in einer früheren (version|fassung))\b/i;

/** Whether a paragraph corrects or qualifies the text that it stands beside. */
export function isNotice(paragraph: string): boolean {
  return NOTICE.test(paragraph);
}
