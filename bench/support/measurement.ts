/** One line of the results. A benchmark is a file in `bench/` that exports `measure(): Promise<Measurement[]>`. */
export interface Measurement {
  what: string;
  ours: number;
  unit: string;
  /** What ours is compared with, in the same unit and from the same run. */
  baseline?: { what: string; value: number };
  /** The target: for the ratio where there is a baseline, otherwise for ours. */
  atMost?: number;
}

export interface Result extends Measurement {
  ratio?: number;
  holds?: boolean;
}

export function judged(measurement: Measurement): Result {
  const { ours, baseline, atMost } = measurement;
  const ratio = baseline && (ours === baseline.value ? 1 : ours / baseline.value);
  return { ...measurement, ratio, holds: atMost === undefined ? undefined : (ratio ?? ours) <= atMost };
}

const NUMBER = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});

function cellsOf({ what, ours, unit, baseline, ratio, atMost, holds }: Result): string[] {
  const amount = (value: number) => `${NUMBER.format(value)} ${unit}`;
  return [
    what,
    amount(ours),
    baseline ? `${baseline.what}: ${amount(baseline.value)}` : "",
    ratio === undefined ? "" : NUMBER.format(ratio),
    atMost === undefined ? "" : `≤ ${baseline ? `${atMost} times` : amount(atMost)}`,
    holds === undefined ? "" : holds ? "yes" : "**no**",
  ];
}

export function markdownTable(results: Result[]): string {
  const head = ["Measure", "Nightdesk", "Against", "Ratio", "Target", "Holds"];
  return [head, head.map(() => "---"), ...results.map(cellsOf)].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
