import type { FC } from "hono/jsx";
import type { ShownChange } from "../../../core/governance/approvals/view.ts";
import { Claims } from "./claims.tsx";
import { Words } from "./words.tsx";

/** What changes, word by word, each with the evidence for its new wording. */
export const Changes: FC<{ changes: ShownChange[] }> = ({ changes }) =>
  changes.length === 0 ? (
    <p class="muted">Nothing.</p>
  ) : (
    <ul class="changes">
      {changes.map(({ place, before, after, claims = [] }) => (
        <li>
          {place && <small>{place}</small>}
          <Words before={before} after={after} />
          {claims.length > 0 && (
            <details>
              <summary>Evidence</summary>
              <Claims claims={claims} />
            </details>
          )}
        </li>
      ))}
    </ul>
  );
