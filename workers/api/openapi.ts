import { z } from "zod";
import { type Operation, roleFor } from "../../core/base/operation.ts";
import { type Area, partsOf } from "../../core/base/parts.ts";
import { jsonSchemaOf } from "../../core/base/shapes.ts";
import { anUpload } from "../../core/base/uploads.ts";

const json = (schema: z.ZodType, io: "input" | "output") => ({
  "application/json": { schema: jsonSchemaOf(schema, io) },
});
const query = (name: string, description: string) => ({ name, in: "query", description, schema: { type: "string" } });
const owner = query("owner", "Default: the first owner at which the caller has a role");
const refusalBody = z.object({
  error: z.object({ code: z.string(), message: z.string(), details: z.unknown().optional() }),
});

function responses(output: z.ZodType): object {
  return {
    200: { description: "The result", content: json(output, "output") },
    default: { description: "A refusal, with a stable code", content: json(refusalBody, "output") },
  };
}

function describe(operation: Operation): object {
  return {
    operationId: operation.name,
    summary: operation.summary,
    description: operation.personAt
      ? "Needs a person. A token is refused, with a link to the cockpit."
      : `Needs the ${roleFor(operation)} role.`,
    parameters: [owner],
    requestBody: { required: true, content: json(operation.input, "input") },
    responses: responses(operation.output),
  };
}

export function openApi(areas: Area[]): object {
  const operations = partsOf(areas, "operations").filter(({ callers }) => callers.includes("operator"));
  const upload = {
    operationId: "upload",
    summary: "Store a file, to be named in an operation's input.",
    parameters: [owner, query("name", "The file's name")],
    requestBody: { required: true, content: { "application/octet-stream": {} } },
    responses: responses(anUpload),
  };
  const header = (name: string) => ({ type: "apiKey", in: "header", name });
  return {
    openapi: "3.1.0",
    info: { title: "Nightdesk", version: "1" },
    paths: {
      ...Object.fromEntries(operations.map((one) => [`/api/${one.name}`, { post: describe(one) }])),
      "/api/uploads": { post: upload },
    },
    components: {
      securitySchemes: {
        login: header("cf-access-token"),
        clientId: header("CF-Access-Client-Id"),
        clientSecret: header("CF-Access-Client-Secret"),
      },
    },
    security: [{ login: [] }, { clientId: [], clientSecret: [] }],
  };
}
