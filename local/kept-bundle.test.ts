import { mkdtempDisposable, stat, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Plugin } from "esbuild";
import { expect, onTestFinished, test, vi } from "vitest";
import { keptBundle } from "./kept-bundle.ts";

async function project(duringBuild = async (_part: string) => {}) {
  const folder = await mkdtempDisposable(join(tmpdir(), "nightdesk-test-"));
  onTestFinished(() => folder.remove());
  const [main, part, plugin] = ["main.js", "part.js", "plugin.js"].map((name) => join(folder.path, name));
  await writeFile(main, 'import "./part.js";');
  await writeFile(part, 'console.log("first");');
  await writeFile(plugin, "");
  const built = vi.fn(() => duringBuild(part));
  const plugins: Plugin[] = [{ name: "counting", setup: (build) => build.onEnd(built) }];
  const bundle = (pluginFiles?: string[]) => keptBundle({ entryPoints: [main], bundle: true, plugins }, pluginFiles);
  return { part, plugin, built, bundle };
}

/** Files that have only just been written could have been written during a build. */
const later = () => vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);

test("a bundle is kept until an input or a plugin changes, even if the file's size and date stay", async () => {
  const { part, plugin, built, bundle } = await project();
  later();
  expect(await bundle([plugin])).toBe(await bundle([plugin]));
  expect(built).toHaveBeenCalledTimes(1);

  const { atime, mtime } = await stat(part);
  await writeFile(part, 'console.log("other");');
  await utimes(part, atime, mtime);
  expect(await bundle([plugin])).toContain("other");
  await writeFile(plugin, "changed");
  await bundle([plugin]);
  await bundle();
  expect(built).toHaveBeenCalledTimes(4);
});

test("a file that is saved during a build is in the next one", async () => {
  const { bundle } = await project((part) => writeFile(part, 'console.log("second");'));
  expect([await bundle([]), await bundle([])]).toEqual([
    expect.stringContaining("first"),
    expect.stringContaining("second"),
  ]);
});
