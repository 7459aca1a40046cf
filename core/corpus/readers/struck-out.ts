import type { Attributes } from "./visible-html.ts";

const STRIKING_TAG = /^(del|s|strike)$/;
const STRIKING_STYLE = /text-decoration(-line)?\s*:[^;]{0,100}line-through/i;
const STRIKING_CLASS =
  /(^|\s)((text-decoration-)?line-through|(is-|text-)?strike(-?(through|out))?|struck(-out)?)(\s|$)/i;
/** Characters under a combining stroke, which is how text is struck out where there is no markup. */
const STROKED = /(?:[^\u0335\u0336][\u0335\u0336]+){2,}|\d[\u0335\u0336]+/gu;
const IN_MARKDOWN = /(?<!~)~~(?=[^\s~])(?:[^~\n]|~(?!~)|\n(?!\n)){1,5000}?(?<=\S)~~|<(del|s|strike)>[^<]*<\/\1>/gi;
const COMPOUND = /^([a-z][\w-]*|\*)?([.#][\w-]+)*$/i;
const MAX_SELECTORS = 200;

/** A selector's steps from the outermost element inwards, each as the names that one element must have: `p`, `.old`, `#price`. */
type Selector = string[][];

/** Whether an element is struck out, and for each selector how many of its steps the element and its ancestors match. */
export interface Striking {
  struck: boolean;
  matched: number[];
}

/** What stays of struck text: a space if it had one, so that its neighbours do not run together. */
export const gapFor = (struck: string): string => (/\s/.test(struck) ? " " : "");

export const withoutStroked = (text: string): string => text.replace(STROKED, gapFor);

/** Plain text or Markdown without what it strikes out. */
export const withoutStruck = (text: string): string => withoutStroked(text).replace(IN_MARKDOWN, gapFor);

/** The selectors by which a page's own style sheets strike text out. Those that depend on a state, such as `:hover`, are left out. */
function strikingSelectors(html: string): Selector[] {
  if (!/line-through/i.test(html)) return [];
  const sheets = html
    .split(/<style\b[^<>]*>/i)
    .slice(1)
    .map((rest) => rest.split(/<\/style/i, 1)[0] ?? "");
  const written = sheets
    .flatMap((sheet) => sheet.replace(/\/\*.*?(\*\/|$)/gs, "").split("}"))
    .map((rule) => rule.split("{"))
    .filter((rule) => STRIKING_STYLE.test(rule.at(-1) ?? ""))
    .flatMap((rule) => rule.at(-2)?.split(";").at(-1)?.split(",") ?? []);
  return [...new Set(written)]
    .map((selector) => selector.trim().split(/[\s>]+/))
    .filter((steps) => steps.every((step) => step && COMPOUND.test(step)))
    .slice(0, MAX_SELECTORS)
    .map((steps) =>
      steps.map((step) => step.replace(/^[\w-]+/, (tag) => tag.toLowerCase()).match(/[.#]?[\w-]+/g) ?? []),
    );
}

/** Makes the function that says of each element of this HTML, given its parent's answer, whether it is struck out. */
export function strikingIn(html: string): (tag: string, attributes: Attributes, parent?: Striking) => Striking {
  const selectors = strikingSelectors(html);
  return (tag, { id, role, style = "", class: classes = "" }, parent) => {
    if (parent?.struck) return parent;
    const names = selectors.length > 0 ? [tag, `#${id}`, ...classes.split(/\s+/).map((name) => `.${name}`)] : [];
    const matched = selectors.map((steps, n) => {
      const done = parent?.matched[n] ?? 0;
      return steps[done]?.every((name) => names.includes(name)) ? done + 1 : done;
    });
    const struck =
      STRIKING_TAG.test(tag) ||
      role === "deletion" ||
      STRIKING_STYLE.test(style) ||
      STRIKING_CLASS.test(classes) ||
      selectors.some((steps, n) => steps.length === matched[n]);
    return { struck, matched };
  };
}
