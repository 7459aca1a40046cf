import type { FC } from "hono/jsx";
import { Table } from "./lists.tsx";
import { amountOf, Money } from "./text.tsx";

// Lengths are percentages and there is no viewBox, so a chart fills any width while its text keeps its size.

interface Sum {
  name: string;
  cost: number;
}

export const percent = (share: number): string => `${(100 * Math.min(1, share || 0)).toFixed(2)}%`;

/** One amount as a share of a whole, with its figures in words above it. */
export const Bar: FC<{ label: string; amount: number; of: number; note?: string; mark?: number; tone?: string }> = (
  props,
) => {
  const { label, amount, of, note, mark, tone = "busy" } = props;
  return (
    <div class={`bar ${tone}`}>
      <p>
        <span>{label}</span>
        <span>
          <Money amount={amount} /> {note && <small>{note}</small>}
        </span>
      </p>
      <svg width="100%" height="10" aria-hidden="true">
        <rect class="track" width="100%" height="10" rx="3" />
        <rect width={percent(amount / of)} height="10" rx="3" />
        {mark !== undefined && <rect class="mark" x={percent(mark / of)} width="2" height="10" />}
      </svg>
    </div>
  );
};

const TOP = 20;
const BASE = 180;
/** A cap this many times the dearest day would flatten the columns, so it is named but not drawn. */
const FARTHEST_CAP = 5;

/** Spending as a column a day, under the lines of its caps, and the same figures as a table. */
export const DayChart: FC<{ days: Sum[]; caps: Sum[] }> = ({ days, caps }) => {
  const dearest = days.reduce((a, b) => (b.cost > a.cost ? b : a));
  const near = caps.filter(({ cost }) => cost <= dearest.cost * FARTHEST_CAP);
  const lines = near.length > 0 ? near : [{ name: "Dearest day", cost: dearest.cost }];
  const highest = Math.max(dearest.cost, ...lines.map(({ cost }) => cost));
  const y = (cost: number) => Math.round(BASE - (cost / highest || 0) * (BASE - TOP));
  const label = `Spending on each of ${days.length} days. The most was ${amountOf(dearest.cost)} on ${dearest.name}.`;
  return (
    <>
      <svg class="chart" width="100%" height={BASE + 22} role="img" aria-label={label}>
        {days.map(({ name, cost }, n) => (
          <rect
            x={percent((n + 0.12) / days.length)}
            width={percent(0.76 / days.length)}
            y={y(cost)}
            height={BASE - y(cost)}
          >
            <title>{`${name}: ${amountOf(cost)}`}</title>
          </rect>
        ))}
        {lines.map(({ name, cost }) => (
          <>
            <line class="cap" x2="100%" y1={y(cost)} y2={y(cost)} />
            <text y={y(cost) - 6}>{`${name} ${amountOf(cost)}`}</text>
          </>
        ))}
        <line x2="100%" y1={BASE} y2={BASE} />
        <text y={BASE + 18}>{days[0]?.name}</text>
        <text x="100%" y={BASE + 18} text-anchor="end">
          {days.at(-1)?.name}
        </text>
      </svg>
      <small>{caps.map(({ name, cost }) => `${name}: ${amountOf(cost)} a day.`).join(" ")}</small>
      <details>
        <summary>As a table</summary>
        <Table
          rows={days.filter(({ cost }) => cost > 0).reverse()}
          columns={{ Day: ({ name }) => name, Spent: ({ cost }) => <Money amount={cost} /> }}
          empty="Nothing was spent."
        />
      </details>
    </>
  );
};
