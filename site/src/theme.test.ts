import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const folder = join(import.meta.dirname, "components");
const manual = readFileSync(join(import.meta.dirname, "../../docs/themes.md"), "utf8");
const namesIn = (text: string) => [...text.matchAll(/`([\w?-]+)`/g)].map(([, name]) => name);

test("the manual lists every component with just the props that it declares", () => {
  const rows = manual
    .split("## Components")[1]
    .split("\n## ")[0]
    .matchAll(/^\| (`.*?) \| (.*?)[;|]/gm);
  const documented = [...rows].flatMap(([, names, props]) => namesIn(names).map((name) => [name, namesIn(props)]));
  const declared = readdirSync(folder).map((file) => {
    const props = /^interface Props \{$(.*?)^\}/ms.exec(readFileSync(join(folder, file), "utf8"))?.[1] ?? "";
    return [file.replace(".astro", ""), props.match(/(?<=^ {2})\w+\??(?=:)/gm) ?? []];
  });
  expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(declared));
});
