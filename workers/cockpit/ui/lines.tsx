import type { Child, FC } from "hono/jsx";
import { Link, Time } from "./text.tsx";

export interface ShownLine {
  title: Child;
  page: string;
  detail?: Child;
  at?: Date | null;
  /** Stands where the time would. */
  aside?: Child;
}

/** Things by their titles, as a mail program lists them. The whole of a row is its link. */
export const Lines: FC<{ lines: ShownLine[] }> = ({ lines }) =>
  lines.length === 0 ? null : (
    <ul class="lines">
      {lines.map(({ title, page, detail, at, aside }) => (
        <li>
          <Link to={page}>{title}</Link>
          <div class="aside">{aside ?? (at && <Time at={at} />)}</div>
          {detail && <small>{detail}</small>}
        </li>
      ))}
    </ul>
  );
