import { notFound, type Operation } from "../../../core/base/operation.ts";
import { page } from "../page.tsx";
import type { Visit } from "../section.ts";
import { inWords } from "../ui/text.tsx";
import { mayCall, PageRefused } from "../visit.ts";
import { Form } from "./form.tsx";

/** A form with all the fields of an operation, so that one which no page offers can still be called by a person. */
export function wholeForm(c: Visit, operation: Operation): Promise<Response> {
  if (operation.reads || operation.noForm || !mayCall(c.var.ctx, operation))
    throw new PageRefused(notFound("form for you to call", operation.name));
  return page(
    c,
    { title: inWords(operation.name), lead: operation.summary },
    <div class="panel">
      <Form operation={operation} submit="Send" tone="primary" adds />
    </div>,
  );
}
