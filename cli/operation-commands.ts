import { readFile } from "node:fs/promises";
import { type Command, Option } from "commander";
import { messageOf } from "../core/base/refusal.ts";
import type { View } from "../core/governance/approvals/view.ts";
import type { Field, Listed } from "./catalogue.ts";
import { type Client, connect, connectVouching, type GlobalOptions } from "./client.ts";
import { CommandError, describe, printable, printResult } from "./output.ts";

const VOUCHING = ["feed_add", "source_add", "source_supply", "import_file", "import_address"];

/** `--state` names the local stack's folder, so a list's filter by state is `--only`. */
const optionFor = (field: string) => (field === "state" ? "only" : field);
const dashed = (field: string) => optionFor(field).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function helpOf(field: Field): string {
  const kind = field.upload
    ? "A file's path"
    : field.enum
      ? `One of ${field.enum.join(", ")}`
      : ["array", "object"].includes(String(field.type))
        ? "JSON"
        : "";
  const fallback =
    field.default === undefined || field.default === false || field.default === ""
      ? ""
      : `Default: ${JSON.stringify(field.default)}`;
  return [field.upload ? "" : field.description, kind, fallback].filter(Boolean).join(". ");
}

async function valueOf(client: Client, name: string, field: Field, given: string | boolean): Promise<unknown> {
  if (typeof given === "boolean") return given;
  if (field.upload) return client.upload(given);
  const invalid = (why: string) => new CommandError(`${dashed(name)}: ${why}`, "INVALID_INPUT");
  const isFile = given.startsWith("@") && (field.maxLength ?? Infinity) > 2000;
  const text = isFile ? await readFile(given.slice(1), "utf8").catch(() => undefined) : given;
  if (text === undefined) throw invalid(`${given.slice(1)} cannot be read. Check the path after the @.`);
  if (field.enum && !field.enum.map(String).includes(text)) throw invalid(`use one of ${field.enum.join(", ")}.`);
  // Where text is one of several types, the operation reads the others from it.
  if (field.type === "string" || field.anyOf?.some(({ type }) => type === "string")) return text;
  try {
    return JSON.parse(text);
  } catch (error) {
    const isNumber = field.type === "integer" || field.type === "number";
    throw invalid(isNumber ? `${text} is not a number.` : `give JSON. ${messageOf(error)}`);
  }
}

/** Required fields are arguments: the id first, then in order. The others are options. */
function addCommand(parent: Command, name: string, operation: Listed): void {
  const { required } = operation;
  const fields = Object.entries(operation.fields);
  const command = parent.command(name).description(operation.summary);
  const positional = fields
    .filter(([field]) => required.includes(field))
    .sort(([a], [b]) => Number(b === "id") - Number(a === "id"));
  for (const [field, schema] of positional) command.argument(`<${dashed(field)}>`, helpOf(schema));
  for (const [field, schema] of fields.filter(([field]) => !required.includes(field))) {
    const flag = schema.default === true ? `--no-${dashed(field)}` : `--${dashed(field)}`;
    command.addOption(new Option(schema.type === "boolean" ? flag : `${flag} <value>`, helpOf(schema)));
  }
  command.action(async () => {
    const options = command.optsWithGlobals<GlobalOptions>();
    const client = await (VOUCHING.includes(operation.name) ? connectVouching : connect)(options);
    const given = {
      ...command.opts(),
      ...Object.fromEntries(positional.map(([field], n) => [optionFor(field), command.processedArgs[n]])),
    };
    const input: Record<string, unknown> = {};
    for (const [field, schema] of fields) {
      const value = given[optionFor(field)];
      if (value !== undefined) input[field] = await valueOf(client, field, schema, value);
    }
    const result = await client.call<{ view?: View }>(operation.name, input);
    const { view, ...facts } = result;
    if (options.json || !view) return printResult(result, options.json);
    const { viewInWords } = await import("../core/editorial/view-words.ts");
    console.log(`${describe(facts)}\n\n${printable(viewInWords(view))}`);
    const offered = describe({ actions: view.actions });
    if (offered) console.log(`\n${offered}`);
  });
}

const SHORT_NAMES: Record<string, string> = { runs: "run_list", stop: "switch_off", status: "status_show" };

/** Makes `nightdesk feed add` of `feed_add`, and so on for every operator's operation that has no command of its own. */
export function addOperationCommands(program: Command, operations: Listed[]): void {
  for (const [short, name] of Object.entries(SHORT_NAMES)) {
    for (const operation of operations)
      if (operation.name === name) addCommand(program.commandsGroup("Commands:"), short, operation);
  }
  program.commandsGroup("Operations (see nightdesk NAME --help):");
  for (const [noun, some] of Map.groupBy(operations, ({ name }) => name.split("_")[0] ?? name)) {
    const verbOf = ({ name }: Listed) => name.slice(noun.length + 1).replaceAll("_", "-");
    const group =
      program.commands.find((command) => command.name() === noun) ??
      program.command(noun).description(some.map(verbOf).join(", "));
    for (const operation of some)
      if (!group.commands.some((own) => own.name() === verbOf(operation)))
        addCommand(group, verbOf(operation), operation);
  }
}
