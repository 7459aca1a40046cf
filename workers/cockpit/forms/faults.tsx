import type { FC } from "hono/jsx";
import { z } from "zod";
import { labelOf } from "./controls.tsx";
import { columnsOf, type PlannedField } from "./fields.ts";
import type { Typed } from "./plan.ts";

type Refused = NonNullable<Typed["refusal"]>;

const byField = z.object({ faults: z.array(z.object({ field: z.string(), message: z.string() })) });
const byLine = z.object({ problems: z.array(z.object({ line: z.int(), message: z.string() })) });

/** A schema's messages are written to follow a field's name, as in "name: use at most 80 characters". */
function sentenceOf(message: string): string {
  const whole = /^(is|must|has|holds) /.test(message)
    ? `This ${message}`
    : message.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  return /[.?]$/.test(whole) ? whole : `${whole}.`;
}

/** Which row and column of a table, or which line of a list, a fault is in. */
function placeIn({ name, field }: PlannedField, path: string): string {
  const rest = path.slice(name.length + 1);
  if (rest === "" || field.kind === "file") return "";
  const [, index, column] = /^(\d+)(?:\.(\w+).*)?$/.exec(rest) ?? [];
  if (index === undefined) return `${rest}: `;
  const named = field.kind === "table" && columnsOf(field).some(([one]) => one === column);
  return `${field.kind === "table" ? "Row" : "Line"} ${Number(index) + 1}${named ? `, ${column}` : ""}: `;
}

/** What a refusal says about each field, and what is left of it. */
export function faultsOf(
  no: Refused | undefined,
  fields: PlannedField[],
): { beside: Map<string, string>; rest: string[] } {
  const beside = new Map<string, string>();
  const rest: string[] = [];
  const [only, second] = fields;
  const whole = { field: no?.code === "INVALID_INPUT" && only && !second ? only.name : "", message: no?.message ?? "" };
  for (const { field: path, message } of no ? (byField.safeParse(no.details).data?.faults ?? [whole]) : []) {
    // A fault of a whole group, such as a window that closes before it opens, stands at its first field.
    const at = fields.find(({ name }) => `${path}.`.startsWith(`${name}.`) || name.startsWith(`${path}.`));
    if (at && !beside.has(at.name)) beside.set(at.name, placeIn(at, path) + sentenceOf(message));
    if (!at)
      rest.push(
        message === no?.message
          ? message
          : `${path && `${labelOf({ name: path, shown: {} })}: `}${sentenceOf(message)}`,
      );
  }
  return { beside, rest };
}

/** The lines of the edited text that a refusal is about. */
function linesAbout(no: Refused, { plan, texts }: Pick<Typed, "plan" | "texts">): string[] {
  const [edited = ""] = Object.entries(plan.fields).find(([, { rows = 0 }]) => rows > 8) ?? [];
  const lines = (texts[edited] ?? "").split("\n");
  // A change to one document can break another, whose lines are not these.
  const aboutThis = JSON.stringify([plan.fixed, texts]).includes(JSON.stringify(no.message.split(":")[0]));
  const numbers = new Set(aboutThis ? byLine.safeParse(no.details).data?.problems.map(({ line }) => line) : []);
  return [...numbers].filter((line) => lines[line - 1]).map((line) => `${line}: ${lines[line - 1]}`);
}

/** Why a form did not go through, at its top. */
export const Refused: FC<Pick<Typed, "plan" | "texts"> & { no: Refused; fields: PlannedField[] }> = (props) => {
  const { beside, rest } = faultsOf(props.no, props.fields);
  const named = props.fields
    .filter(({ name }) => beside.has(name))
    .map((one) => `${labelOf(one)}: ${beside.get(one.name)}`);
  const quoted = linesAbout(props.no, props);
  return (
    <div class="notice bad" role="alert">
      <p class="written">{[...rest, ...named].join("\n")}</p>
      {quoted.length > 0 && <pre>{quoted.join("\n")}</pre>}
    </div>
  );
};
