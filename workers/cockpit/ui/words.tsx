import type { FC } from "hono/jsx";
import { partsOf } from "../../../core/governance/approvals/changes.ts";

/** Each word with the space before it, so that no lone space counts as kept between two words that changed. */
const wordsOf = (text: string) => ` ${text}`.match(/\n+|[^\S\n]*\S+/g) ?? [];
/** With less than this in common, two wordings are easier to read one after the other. */
const LEAST_KEPT = 0.4;

/** One wording turning into another, word by word. */
export const Words: FC<{ before: string; after: string }> = ({ before, after }) => {
  const [old, present] = [wordsOf(before), wordsOf(after)];
  const byWord = partsOf(old, present);
  const kept = byWord.flatMap(({ added, removed, value }) => (added || removed ? [] : value)).length;
  const whole = [
    { added: false, removed: true, value: old },
    { added: true, removed: false, value: present },
  ];
  const parts = kept < LEAST_KEPT * Math.min(old.length, present.length) ? whole : byWord;
  return (
    <p class="words">
      {parts.map(({ added, removed, value }) => {
        const words = value.join("");
        if (!added && !removed) return words.replaceAll("**", "");
        const Tag = added ? "ins" : "del";
        return (
          words !== "" && (
            <>
              {" "}
              <Tag>{words.trim() || "¶"}</Tag>
            </>
          )
        );
      })}
    </p>
  );
};
