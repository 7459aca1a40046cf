/** What the site's form and the Worker that takes it agree on. */
export const PROPOSAL_FORM = {
  minText: 10,
  maxText: 4000,
  maxUrl: 500,
  /** A field that people do not see and programs fill in. No browser knows a value for this name. */
  trap: "second_thoughts",
  /** The field by which the site's own form asks to be answered with a page of the site. */
  onSite: "answer_on_site",
  /** Turnstile's name for this form. */
  action: "proposal",
};
