import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchDir } from "../../test/support/desk.ts";
import { writeRedirects } from "./redirects.ts";

test("a former address answers past the rules that Pages heeds, and none hides a file of the site", async () => {
  const dir = await scratchDir();
  const many = Array.from({ length: 900 }, (_, n) => `/firms/${n}/`);
  const formers = [...many, "/firms/m%C3%BCller/", "/firm.php", "/site.css", "/archive/2/"];
  const redirects = Object.fromEntries(formers.map((former) => [former, "/directory/a/"]));
  await writeRedirects(dir, redirects, ["/site.css", "/archive/2/index.html"]);

  const rules = await readFile(join(dir, "_redirects"), "utf8");
  const ruled = ["/firms/898", "/firm.php", "/site.css", "/archive/2/"].map((path) =>
    rules.includes(`${path} /directory/a/ 301\n`),
  );
  expect(ruled).toEqual([true, true, false, false]);
  for (const folder of ["899", "müller"])
    expect(await readFile(join(dir, "firms", folder, "index.html"), "utf8")).toContain(
      'content="0; url=/directory/a/"',
    );
});
