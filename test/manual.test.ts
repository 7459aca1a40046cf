import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { buildProgram } from "../cli/program.ts";

const ROOT = join(import.meta.dirname, "..");
const FENCED = /^ *```[\s\S]*?^ *```/gm;
const read = (file: string) => readFileSync(join(ROOT, file), "utf8");
const pages = globSync(["README.md", "CONTRIBUTING.md", "docs/*.md", "cli/init/template/*.md"], { cwd: ROOT });
const program = await buildProgram();

/** The words after each `nightdesk` that starts a line of code or a code span. Quoted text counts as one word. */
function commandsIn(text: string): string[][] {
  const code = [
    ...(text.match(FENCED) ?? []).flatMap((block) => block.split("\n")),
    ...(text.replace(FENCED, "").match(/`[^`]+`/g) ?? []),
  ];
  return code
    .flatMap((line) => /^[\s`]*(?:npx )?nightdesk\s+([^#|>`]*)/.exec(line.replace(/"[^"]*"/g, "TEXT"))?.[1] ?? [])
    .map((words) => words.trim().split(/\s+/));
}

function unknownWord(words: string[]): string | undefined {
  let command: Command = program;
  for (let word = words.shift(); word; word = words.shift()) {
    const option = [...command.options, ...program.options].find(({ long }) => long === word);
    const inner = command.commands.find((one) => one.name() === word);
    const takesArguments = command.registeredArguments.length > 0;
    if (option?.required) words.shift();
    else if (inner) command = inner;
    else if (
      word.startsWith("--")
        ? !option && word !== "--help"
        : !takesArguments && command.commands.length > 0 && /^[a-z]/.test(word)
    )
      return word;
  }
}

function anchorsOf(file: string): string[] {
  const headings =
    read(file)
      .replace(FENCED, "")
      .match(/(?<=^#+ ).+/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function deadLinksIn(page: string, text: string): string[] {
  const links =
    text
      .replace(FENCED, "")
      .replace(/`[^`]+`/g, "")
      .match(/(?<=\]\(|src=")(?!\w+:)[^)"]+/g) ?? [];
  return links.filter((link) => {
    const [path, anchor] = link.split("#");
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  });
}

test("a wrong command, flag, file or anchor would be found", () => {
  const text =
    "`nightdesk feed ad URL`\n```sh\nnpx nightdesk --owner x stop --why # a\nnightdesk run job --no-wait\n```";
  expect(commandsIn(text).map(unknownWord)).toEqual(["--why", undefined, "ad"]);
  expect(deadLinksIn("docs/deploy.md", "[a](gone.md) [b](#gone) [c](#2-tokens) [d](https://example.org)")).toEqual([
    "gone.md",
    "#gone",
  ]);
});

test("every command and flag in the manual exists", () => {
  const unknown = (page: string) =>
    commandsIn(read(page)).flatMap((words) => (unknownWord([...words]) ? [`${page}: ${words.join(" ")}`] : []));
  expect(pages.flatMap(unknown)).toEqual([]);
});

test("every relative link in the manual leads somewhere", () => {
  expect(pages.flatMap((page) => deadLinksIn(page, read(page)).map((link) => `${page}: ${link}`))).toEqual([]);
});
