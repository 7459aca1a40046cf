import { StaticPaths } from "astro:static-paths";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { RouteData } from "astro";
import { renderForPrerender } from "astro/app";
import { createApp } from "astro/app/entrypoint";
import type { Edition } from "../../site/src/edition-format.ts";
import { handover } from "../../site/src/handover.ts";

const NOT_FOUND = "/404";

function fileOf(pathname: string, { type }: RouteData): string {
  if (type === "endpoint") return pathname;
  return pathname === NOT_FOUND ? "404.html" : join(pathname, "index.html");
}

/** Renders every page of the site into the folder, laid out as `astro build` does. */
export async function writePages(edition: Edition, siteDir: string): Promise<void> {
  handover.edition = edition;
  const app = createApp({ streaming: false });
  for (const { pathname, route } of await new StaticPaths(app).getAll()) {
    const request = new Request(new URL(pathname, edition.site.url));
    const { response } = await renderForPrerender(app, request, { routeData: route });
    if (!response.ok && pathname !== NOT_FOUND) throw new Error(`${pathname} gave status ${response.status}`);
    const file = join(siteDir, fileOf(pathname, route));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, await response.bytes());
  }
}
