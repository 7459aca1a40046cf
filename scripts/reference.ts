// Writes docs/reference from the code. With --check it only says whether those pages are current.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Command } from "commander";
import type { z } from "zod";
import { buildProgram } from "../cli/program.ts";
import { type Operation, roleFor } from "../core/base/operation.ts";
import { partsOf } from "../core/base/parts.ts";
import { settingsSchemaOf } from "../core/base/settings/settings.ts";
import { jsonSchemaOf } from "../core/base/shapes.ts";
import { agentTools } from "../core/base/tools.ts";
import { ENVIRONMENT } from "../core/checkup/environment.ts";
import { areas } from "../workers/areas.ts";

type Schema = z.core.JSONSchema.BaseSchema;

const code = (text: string) => `\`${text}\``;
const row = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
const table = (head: string[], rows: string[][]) =>
  [row(head), row(head.map(() => "---")), ...rows.map(row)].join("\n");
const page = (title: string, ...parts: string[]) =>
  `${[`# ${title}`, "Made from the code by `npm run reference`.", ...parts].join("\n\n")}\n`;

function settingRows(schema: Schema, defaults: unknown, path: string[]): string[][] {
  if (!schema.properties) {
    const fallback = JSON.stringify(defaults);
    return [
      [
        code(path.join(".")),
        fallback === undefined ? "" : fallback.length > 90 ? "see the meaning" : code(fallback),
        schema.description ?? "",
      ],
    ];
  }
  return Object.entries(schema.properties).flatMap(([key, inner]) =>
    settingRows(inner as Schema, Reflect.get(defaults ?? {}, key), [...path, key]),
  );
}

function inputsOf({ input }: Operation): string {
  const { properties = {}, required = [] } = jsonSchemaOf(input, "input");
  return Object.keys(properties)
    .map((name) => code(required.includes(name) ? name : `${name}?`))
    .join(" ");
}

const operatorsOperations = partsOf(areas, "operations").filter(({ callers }) => callers.includes("operator"));
const works = (kind: "probes" | "routines") =>
  partsOf(areas, kind).map(({ name, reach, summary }) => [code(name), reach, summary]);

const optionRows = ({ options }: Command) =>
  options.map(({ flags, description, argChoices, envVar }) => [
    code(flags),
    [description, argChoices && `One of ${argChoices.join(", ")}`, envVar && `Or set ${envVar}`]
      .filter(Boolean)
      .join(". "),
  ]);

function commandSections(command: Command, path: string): string[] {
  const { commands, registeredArguments: given } = command;
  const own = `${path} ${command.name()}`;
  const below = commands.flatMap((inner) => commandSections(inner, own));
  const argumentRows = given.map((one) => [
    code(one.required ? `<${one.name()}>` : `[${one.name()}]`),
    one.description,
  ]);
  const rows = [...argumentRows, ...optionRows(command)];
  if (commands.length > 0 && given.length === 0) return below;
  const inputs = rows.length > 0 ? [table(["Input", "Meaning"], rows)] : [];
  return [`## ${own}`, command.description(), ...inputs, ...below];
}

const program = await buildProgram();

const pages = {
  commands: page(
    "Commands",
    "Every command takes these options. A long text or JSON value can be read from a file: give `@FILE`.",
    table(["Option", "Meaning"], optionRows(program)),
    ...program.commands.flatMap((command) => commandSections(command, program.name())),
  ),
  settings: page(
    "Settings",
    table(
      ["Setting", "Default", "Meaning"],
      settingRows(jsonSchemaOf(settingsSchemaOf(areas), "input"), settingsSchemaOf(areas).parse({}), []),
    ),
  ),
  environment: page(
    "Variables and secrets",
    "A variable stands under `[vars]` in `wrangler.toml`. `nightdesk deploy` asks for what is required.",
    "`nightdesk deploy --secret NAME` sets any other, or replaces a secret.",
    table(
      ["Name", "Kind", "Required", "Holds"],
      Object.entries(ENVIRONMENT).map(([name, { kind, required, neededBy, meaning }]) => [
        code(name),
        kind,
        required ? "yes" : neededBy ? "when `doctor` says so" : "no",
        meaning,
      ]),
    ),
  ),
  operations: page(
    "Operations",
    "`feed_add` is `nightdesk feed add` on the command line and `POST /api/feed_add` in the API. An input marked `?` is optional.",
    table(
      ["Operation", "Input", "Needs", "What it does"],
      operatorsOperations.map((one) => [
        code(one.name),
        inputsOf(one),
        `${roleFor(one)}${one.personAt ? ", in the cockpit" : ""}`,
        one.summary,
      ]),
    ),
  ),
  tools: page(
    "What a playbook can use",
    "## Tools",
    table(
      ["Tool", "Input", "Reach", "What it does"],
      agentTools(areas).map((one) => [code(one.name), inputsOf(one), one.reach ?? "", one.summary]),
    ),
    "## Work for a session",
    table(["`work`", "Reach", "When there is work"], works("probes")),
    "## Work that code leads",
    table(["`work`", "Reach", "What it does"], works("routines")),
  ),
};

mkdirSync("docs/reference", { recursive: true });
for (const [name, text] of Object.entries(pages)) {
  const file = `docs/reference/${name}.md`;
  if (!process.argv.includes("--check")) writeFileSync(file, text);
  else if (!existsSync(file) || readFileSync(file, "utf8") !== text) {
    console.error(`${file} is out of date. Run: npm run reference`);
    process.exitCode = 1;
  }
}
