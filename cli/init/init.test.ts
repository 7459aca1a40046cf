import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { storedSettings } from "../../core/base/settings/settings.ts";
import { ROOT, scratchDir } from "../../test/support/desk.ts";
import { checkedProject, projectFiles } from "../project.ts";
import { shippedOffers } from "../upgrade/offers.ts";
import { init } from "./init.ts";

const QUIETLY = { yes: true, install: false };

async function installedIn() {
  const dir = await scratchDir();
  const manifest = { scripts: { deploy: "mine" }, devDependencies: { nightdesk: "file:../nightdesk.tgz" } };
  await writeFile(join(dir, "package.json"), `\uFEFF${JSON.stringify(manifest)}`);
  return { dir, read: (path: string) => readFile(join(dir, path), "utf8") };
}

test("the studies preset differs in its settings and its sample papers alone, and a name stays text", async () => {
  const [directory, studies] = [await installedIn(), await installedIn()];
  const name = 'Sample: "news" # $&';
  await init(directory.dir, { ...QUIETLY, language: "de-CH" });
  await init(studies.dir, { ...QUIETLY, preset: "studies", name, language: "de-CH" });
  expect(storedSettings("studies", await studies.read("settings.yaml"))).toMatchObject({
    language: "de-CH",
    site: { name },
    articles: { approveAll: true },
    outreach: { perDay: 0 },
    directory: { enabled: false },
    transparency: { enabled: false },
  });
  expect((await checkedProject(studies.dir)).slice(1)).toEqual((await checkedProject(directory.dir)).slice(1));
  expect(await readdir(join(studies.dir, "sample-papers"))).toHaveLength(3);
  expect(await readdir(directory.dir)).not.toContain("sample-papers");
});

test.each([
  ["de", "Freundliche Grüße"],
  ["de-CH", "Freundliche Grüsse"],
])("in %s the site is German, with every shipped rule, and an upgrade offers no English", async (language, closing) => {
  const { dir, read } = await installedIn();
  await init(dir, { ...QUIETLY, language });
  expect(storedSettings(language, await read("settings.yaml")).site).toMatchObject({
    tagline: "Nachrichten, jede Aussage mit ihrer Quelle",
    categories: [{ name: "Nachrichten" }, { name: "Forschung" }],
  });
  expect(await read("templates/first-mail.md")).toContain(closing);
  const skeleton = (text: string) => text.match(/^\d+\.\d+|\{\{.*?\}\}/gm);
  for (const { path, body } of (await projectFiles(ROOT)).filter(({ path }) => /^(rules|templates)/.test(path))) {
    // A change to a shipped rule or template belongs in cli/init/de too.
    expect([path, skeleton(await read(path))]).toEqual([path, skeleton(body)]);
    expect([path, / (the|and) /.test(await read(path))]).toEqual([path, false]);
  }
  expect(await shippedOffers(await checkedProject(dir))).toEqual([]);
});

test("what the folder holds is kept, a deleted playbook stays away, and its state is never committed", async () => {
  const { dir, read } = await installedIn();
  await writeFile(join(dir, "settings.yaml"), "language: de\n");
  await writeFile(join(dir, ".gitignore"), "mine");
  await init(dir, QUIETLY);
  for (const path of ["playbooks/outreach-sender.md", "templates/facts.md"]) await rm(join(dir, path));
  await init(dir, QUIETLY);
  expect(await readdir(join(dir, "playbooks"))).not.toContain("outreach-sender.md");
  expect(await readdir(join(dir, "templates"))).toContain("facts.md");
  expect(await read("settings.yaml")).toBe("language: de\n");
  expect((await read(".gitignore")).match(/^(mine|\.nightdesk\/)$/gm)).toEqual(["mine", ".nightdesk/"]);
  const { scripts, dependencies, devDependencies } = JSON.parse(await read("package.json"));
  expect([scripts, dependencies, devDependencies]).toEqual([
    { start: "nightdesk dev", deploy: "mine" },
    undefined,
    { nightdesk: "file:../nightdesk.tgz" },
  ]);
});

test("a bad answer writes nothing", async () => {
  const dir = await scratchDir();
  await expect(init(dir, { ...QUIETLY, timeZone: "Zurich" })).rejects.toThrow(
    "timeZone: use a name such as Europe/Zurich",
  );
  expect(await readdir(dir)).toEqual([]);
});
