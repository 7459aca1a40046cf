import type { FC, PropsWithChildren } from "hono/jsx";
import { hasRole } from "../../../core/base/actor.ts";
import type { Operation } from "../../../core/base/operation.ts";
import type { Role } from "../../../d1/schema/governance.ts";
import { inWords } from "../ui/text.tsx";
import { here, mayCall, operationNamed, pathTo, useVisit } from "../visit.ts";
import {
  type Field,
  type FormPlan,
  fieldAt,
  hashOfText,
  inputSchemaOf,
  PLAN_INPUT,
  type ShownField,
  textOf,
} from "./fields.ts";

type Tone = "primary" | "danger";

export interface FormProps {
  /** An operation, or its name. */
  operation: Operation | string;
  /** The button's words. */
  submit: string;
  /** Input that is sent as given and not shown. */
  fixed?: Record<string, unknown>;
  /** What is asked, by its path in the input. Default: all that is not fixed. `{}` leaves just the button. */
  fields?: Record<string, Omit<ShownField, "was"> & { value?: unknown }>;
  /** Folds the form away behind these words. This is also how to ask for confirmation. */
  folded?: string;
  /** Folds it away behind its button's words, if it asks anything. */
  compact?: boolean;
  /** The page to go to afterwards, where `{name}` stands for a value of the result. Default: this one. */
  next?: string;
  /** What to say afterwards, if the result has no `message`. */
  done?: string;
  /** Where this use needs more than the operation's own role. */
  role?: Role;
  tone?: Tone;
}

const LONGEST_LINE = 500;

const Control: FC<{ name: string; field: Field; shown: ShownField; text: string }> = ({ name, field, shown, text }) => {
  const { kind, schema } = field;
  const required = field.required && !field.nullable && kind !== "lines";
  const options = shown.options ?? schema.enum?.map(String);
  if (kind === "file") return <input type="file" name={name} required={required} />;
  if (kind === "flag") return <input type="checkbox" name={name} checked={text !== ""} />;
  if (options)
    return (
      <select name={name} required={required}>
        {(!required || text === "") && <option value="">{required ? "Choose…" : "Not set"}</option>}
        {options.map((option) => (
          <option value={option} selected={option === text}>
            {option}
          </option>
        ))}
      </select>
    );
  if (kind === "number")
    return (
      <input
        type="number"
        step={schema.type === "integer" ? "1" : "any"}
        name={name}
        value={text}
        required={required}
      />
    );
  const long = kind !== "text" || text.includes("\n") || (schema.maxLength ?? 0) > LONGEST_LINE;
  const rows = shown.rows ?? (long ? 3 : 1);
  if (rows === 1)
    return <input type={schema.format === "date" ? "date" : "text"} name={name} value={text} required={required} />;
  // A browser drops the first line end of a text area.
  return (
    <textarea
      name={name}
      rows={rows}
      required={required}
      class={rows > 8 ? "source" : undefined}
    >{`\n${text}`}</textarea>
  );
};

/** A form as its plan describes it, holding these texts. */
export const PlannedForm: FC<
  PropsWithChildren<{ operation: Operation; plan: FormPlan; texts: Record<string, string>; tone?: Tone }>
> = ({ operation, plan, texts, tone, children }) => {
  const fields = Object.entries(plan.fields).flatMap(([name, shown]) => {
    const field = fieldAt(inputSchemaOf(operation), name);
    return field ? [{ name, shown, field }] : [];
  });
  return (
    <form
      method="post"
      action={pathTo(useVisit(), `do/${operation.name}`)}
      enctype={fields.some(({ field }) => field.kind === "file") ? "multipart/form-data" : undefined}
      class={fields.length > 0 || children ? "form" : "button-form"}
    >
      <input type="hidden" name={PLAN_INPUT} value={JSON.stringify(plan)} />
      {children}
      {fields.map(({ name, shown, field }) => {
        const own = { lines: "One a line", json: "As JSON", file: "" }[field.kind as string];
        const hint =
          shown.hint ?? (field.kind === "file" ? "" : [field.schema.description, own].filter(Boolean).join(". "));
        return (
          <label class={field.kind}>
            <span>{shown.label ?? inWords(name.split(".").at(-1) ?? name)}</span>
            {hint && <small>{hint}</small>}
            <Control name={name} field={field} shown={shown} text={texts[name] ?? ""} />
          </label>
        );
      })}
      <button type="submit" class={tone}>
        {plan.submit}
      </button>
    </form>
  );
};

/** A form made from an operation's input schema. Somebody whose role cannot call the operation sees nothing. */
export const Form: FC<PropsWithChildren<FormProps>> = (props) => {
  const c = useVisit();
  const { ctx } = c.var;
  const { fixed = {}, submit, next, done, role = "viewer", tone, children } = props;
  const operation = typeof props.operation === "string" ? operationNamed(ctx, props.operation) : props.operation;
  if (!operation || !mayCall(ctx, operation) || !hasRole(ctx.actor, role)) return null;

  const schema = inputSchemaOf(operation);
  const open = Object.keys(schema.properties ?? {}).filter((name) => !(name in fixed));
  const asked: NonNullable<FormProps["fields"]> = props.fields ?? Object.fromEntries(open.map((name) => [name, {}]));
  const plan: FormPlan = { fixed, submit, next, done, fields: {}, back: here(c) };
  const texts: Record<string, string> = {};
  for (const [name, { value, ...shown }] of Object.entries(asked)) {
    const field = fieldAt(schema, name);
    if (!field) throw new Error(`${operation.name} has no input ${name}`);
    const chosenForYou = field.kind === "text" && !field.schema.enum ? undefined : field.schema.default;
    const text = textOf(field, value ?? chosenForYou);
    texts[name] = text;
    plan.fields[name] = { ...shown, was: text === "" ? undefined : hashOfText(text) };
  }
  const form = (
    <PlannedForm operation={operation} plan={plan} texts={texts} tone={tone}>
      {children}
    </PlannedForm>
  );
  const { folded = props.compact && Object.keys(asked).length > 0 && `${submit}…` } = props;
  if (!folded) return form;
  return (
    <details class="folded">
      <summary>{folded}</summary>
      {form}
    </details>
  );
};

/** A form that is just its button. */
export const Button: FC<Omit<FormProps, "fields">> = (props) => <Form {...props} fields={{}} />;
