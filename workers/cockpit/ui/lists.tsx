import type { Child, FC, PropsWithChildren } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { here, pathTo, textIn, useVisit } from "../visit.ts";
import { inWords, Link } from "./text.tsx";

/** A titled part of a page. */
export const Panel: FC<PropsWithChildren<{ title: Child; aside?: Child }>> = ({ title, aside, children }) => (
  <section class="panel">
    <div class="panel-head">
      <h2>{title}</h2>
      {aside}
    </div>
    {children}
  </section>
);

/** Says what to do next, where there is nothing to show. */
export const Empty: FC<PropsWithChildren> = ({ children }) => <p class="empty">{children}</p>;

interface TableProps<Row> {
  rows: Row[];
  /** Cells by their heading. The first column names the row; one called `Actions` holds its controls. */
  columns: Record<string, (row: Row) => Child>;
  empty: Child;
}

/** A table on a wide screen and a list of cards on a phone. */
export function Table<Row>({ rows, columns, empty }: TableProps<Row>): JSX.Element {
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  const cells = Object.entries(columns);
  return (
    <table class="rows">
      <thead>
        <tr>
          {cells.map(([heading]) => (
            <th scope="col">{heading === "Actions" ? <span class="unseen">{heading}</span> : heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {cells.map(([heading, cell]) => (
              <td data-label={heading}>{heading === "Actions" ? <div class="actions">{cell(row)}</div> : cell(row)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Leads on through a list that was read with `paged`. */
export const Pager: FC<{ next: number | string | null; name?: string; first?: string; more?: string }> = (props) => {
  const { next, name = "cursor", first = "Newest", more = "Older" } = props;
  const c = useVisit();
  return (
    <div class="pager">
      {textIn(c, name) && <Link to={here(c, { [name]: undefined })}>← {first}</Link>}
      {next !== null && <Link to={here(c, { [name]: next })}>{more} →</Link>}
    </div>
  );
};

/** Chooses one value of the address's query. The option `""` stands for none. */
export const Tabs: FC<{ name: string; options: readonly string[] | Record<string, string>; current?: string }> = (
  props,
) => {
  const c = useVisit();
  const { name, options, current = textIn(c, name) ?? "" } = props;
  const labelled = Array.isArray(options)
    ? options.map((value: string) => [value, inWords(value || "all")])
    : Object.entries(options);
  return (
    <nav class="tabs" aria-label={inWords(name)}>
      {labelled.map(([value, label]) => (
        <a
          href={pathTo(c, here(c, { [name]: value || undefined, cursor: undefined }))}
          aria-current={value === current ? "true" : undefined}
        >
          {label}
        </a>
      ))}
    </nav>
  );
};

/** Narrows a list through the address's query: a choice for each list of options, a search box for each `"text"`. */
export const Filter: FC<{
  by: Record<string, readonly string[] | "text">;
  labels?: Record<string, string>;
  submit?: string;
}> = (props) => {
  const c = useVisit();
  return (
    <form method="get" class="filter">
      {Object.entries(props.by).map(([name, options]) => (
        <label>
          <span>{props.labels?.[name] ?? inWords(name)}</span>
          {options === "text" ? (
            <input type="search" name={name} value={textIn(c, name)} />
          ) : (
            <select name={name}>
              <option value="">All</option>
              {options.map((option) => (
                <option selected={option === textIn(c, name)}>{option}</option>
              ))}
            </select>
          )}
        </label>
      ))}
      <button type="submit">{props.submit ?? "Filter"}</button>
    </form>
  );
};

/** Values by their names. One that is missing is left out. */
export const Facts: FC<{ of: Record<string, Child> }> = ({ of }) => (
  <dl class="facts">
    {Object.entries(of)
      .filter(([, value]) => value || value === 0)
      .map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);
