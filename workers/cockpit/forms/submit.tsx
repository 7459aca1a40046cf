import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { FC } from "hono/jsx";
import { z } from "zod";
import type { Context } from "../../../core/base/context.ts";
import { invoke, notFound, type Operation } from "../../../core/base/operation.ts";
import { type Refusal, refusal, refused } from "../../../core/base/refusal.ts";
import { storeUpload } from "../../../core/base/uploads.ts";
import { refusalResponse, statusOf } from "../../refusals.ts";
import { redirectWith } from "../notice.ts";
import { page } from "../page.tsx";
import type { InCockpit, Visit } from "../section.ts";
import { operationNamed, PageRefused } from "../visit.ts";
import {
  type FormPlan,
  fieldAt,
  formPlan,
  inputSchemaOf,
  PLAN_INPUT,
  parsedJson,
  valueOf,
  withPlainLineEnds,
  withValue,
} from "./fields.ts";
import { PlannedForm } from "./form.tsx";

const MEGABYTE = 2 ** 20;

/** Refuses a larger request before it is read. A form is held in memory whole, unlike an upload from the command line. */
export const boundedBody: ReturnType<typeof bodyLimit> = (c, next) => {
  const megabytes = c.req.header("content-type")?.startsWith("multipart/") ? 25 : 8;
  const onError = () => {
    const cure = "Go back and send less, or use the command line for a large file.";
    throw new PageRefused(refusal("TOO_LARGE", `This is over the limit of ${megabytes} MB. ${cure}`));
  };
  return bodyLimit({ maxSize: megabytes * MEGABYTE, onError })(c, next);
};

const textAt = (form: FormData, name: string) => {
  const entry = form.get(name);
  return typeof entry === "string" ? entry : "";
};

async function uploaded(ctx: Context, file: unknown): Promise<unknown> {
  return file instanceof File && file.name ? storeUpload(ctx, file.name, file.size, file.stream()) : undefined;
}

async function inputOf(ctx: Context, operation: Operation, plan: FormPlan, form: FormData): Promise<unknown> {
  let input: unknown = plan.fixed;
  for (const [path, shown] of Object.entries(plan.fields)) {
    const field = fieldAt(inputSchemaOf(operation), path);
    if (!field) return refusal("INVALID_INPUT", `${operation.name} has no input ${path}. Load the page again.`);
    const value =
      field.kind === "file" ? await uploaded(ctx, form.get(path)) : valueOf(path, field, shown, textAt(form, path));
    if (refused(value)) return value;
    if (value !== undefined) input = withValue(input, path.split("."), value);
  }
  return input;
}

const byLine = z.object({ problems: z.array(z.object({ line: z.int(), message: z.string() })) });

/** A refusal's message, and the lines of the edited text that it is about. */
const Problems: FC<{ no: Refusal; plan: FormPlan; texts: Record<string, string> }> = ({ no, plan, texts }) => {
  const [edited = ""] = Object.entries(plan.fields).find(([, { rows = 0 }]) => rows > 8) ?? [];
  const lines = withPlainLineEnds(texts[edited] ?? "").split("\n");
  // A change to one document can break another, whose lines are not these.
  const aboutThis = JSON.stringify([plan.fixed, texts]).includes(JSON.stringify(no.message.split(":")[0]));
  const numbers = new Set(aboutThis ? byLine.safeParse(no.details).data?.problems.map(({ line }) => line) : []);
  const quoted = [...numbers].filter((line) => lines[line - 1]).map((line) => `${line}: ${lines[line - 1]}`);
  return (
    <div class="notice bad" role="alert">
      <p class="written">{no.message}</p>
      {quoted.length > 0 && <pre>{quoted.join("\n")}</pre>}
    </div>
  );
};

function tryAgain(c: Visit, operation: Operation, plan: FormPlan, form: FormData, no: Refusal): Promise<Response> {
  const names = Object.keys(plan.fields);
  if (names.length === 0) return redirectWith(c, plan.back, { text: no.message, ok: false });
  const texts = Object.fromEntries(names.map((name) => [name, textAt(form, name)]));
  c.status(statusOf(no));
  return page(
    c,
    { title: "That did not go through", lead: "What you typed is still here.", up: { to: plan.back, label: "Back" } },
    <>
      <Problems no={no} plan={plan} texts={texts} />
      <div class="panel">
        <PlannedForm operation={operation} plan={plan} texts={texts} tone="primary" />
      </div>
    </>,
  );
}

const outcome = z.looseObject({ message: z.string().optional(), ok: z.boolean().optional() }).catch({});

async function submitForm(c: Visit, operation: Operation): Promise<Response> {
  const form = await c.req.formData().catch(() => new FormData());
  const plan = formPlan.safeParse(parsedJson(textAt(form, PLAN_INPUT), PLAN_INPUT)).data;
  if (!plan)
    throw new PageRefused(refusal("INVALID_INPUT", "Send a form of the cockpit, or JSON as application/json."));
  const input = await inputOf(c.var.ctx, operation, plan, form);
  const result = refused(input) ? input : await invoke(c.var.ctx, operation, input);
  if (refused(result)) return tryAgain(c, operation, plan, form, result);

  const values = outcome.parse(result);
  const next = plan.next?.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(String(values[name])));
  return redirectWith(c, next ?? plan.back, { text: values.message ?? plan.done ?? "Done.", ok: values.ok ?? true });
}

async function submitJson(c: Visit, operation: Operation): Promise<Response> {
  const input = parsedJson(await c.req.text(), "The body");
  const result = refused(input) ? input : await invoke(c.var.ctx, operation, input);
  return refused(result) ? refusalResponse(result) : Response.json(result);
}

/** `POST do/{operation}` calls an operation as the person who is signed in: from a form, or with JSON for JSON. */
export const submit = new Hono<InCockpit>().post("/:name", (c) => {
  const operation = operationNamed(c.var.ctx, c.req.param("name"));
  if (!operation) throw new PageRefused(notFound("operation", c.req.param("name")));
  const json = c.req.header("content-type")?.startsWith("application/json");
  return json ? submitJson(c, operation) : submitForm(c, operation);
});
