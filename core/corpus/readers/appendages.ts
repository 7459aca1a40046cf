import type { Attributes } from "./visible-html.ts";

const COMMENTS =
  /^(comment|((user|reader|post|article|page|entry|all|wp-block)[-_]{0,2})?comments([-_]{0,2}(area|list|section|container|wrap(per)?|block|thread))?|comment[-_]{0,2}(area|list|respond|section|container|thread|body|item|\d+)|(leser|nutzer)?kommentare|kommentar(liste|bereich)|commentaires|disqus_thread|respond)$/i;
const REFERENCES = /^(references|ref-?list|reference-list|bibliography|csl-bib-body)$/i;
const PROMOTION = /^(sharedaddy|(jp-)?related-?(posts|articles)|(social-)?shar(e|ing)-buttons)$/i;
const ADVERTISEMENT = /^(ads?|ad-(slot|container|unit|banner)|advert(isement)?|anzeige|werbung)$/i;
const CONTAINER = /^(div|section|aside|article|footer|ol|ul|li|dl|table)$/;

/** A heading under which the readers speak. In the singular it heads a paper's discussion or an opinion piece. */
export const COMMENTS_HEADING =
  /^(\d+ (comments?|kommentare?|responses?|replies|thoughts?|antworten)( (on|to|zu) ["“„«].*)?|((readers?['’]?s?|user) )?comments|(leser)?kommentare|commentaires|leave a (reply|comment))( ?\(\d+\))?:?$/i;

/** Whether an element says of itself that it holds comments, references, advertising or links to other things. */
export function isAppendage(tag: string, attributes: Attributes): boolean {
  const { id = "", class: classes = "", role, itemprop, itemtype = "" } = attributes;
  if (role === "comment" || role === "doc-bibliography" || itemprop === "comment") return true;
  if (/schema\.org\/(User)?Comments?$/.test(itemtype)) return true;
  const isNamed = (name: string) => [COMMENTS, REFERENCES, PROMOTION, ADVERTISEMENT].some((kind) => kind.test(name));
  return CONTAINER.test(tag) && [id, ...classes.split(/\s+/)].some(isNamed);
}
