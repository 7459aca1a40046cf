import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { type Browser, chromium, type Page } from "playwright-core";

export const SCREENS = { phone: { width: 390, height: 844 }, desktop: { width: 1280, height: 860 } };

const folders = (process.env.PATH ?? "").split(delimiter);

/** The Chromium or Chrome that is on PATH. */
const CHROMIUM = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => folders.map((folder) => join(folder, name)))
  .find(existsSync);

/** Close it yourself. */
export function openBrowser(): Promise<Browser> {
  if (!CHROMIUM) throw new Error("The browser tests need chromium or google-chrome on PATH.");
  return chromium.launch({ executablePath: CHROMIUM });
}

/** A tab with cookies of its own. */
export async function openTab(
  browser: Browser,
  screen: keyof typeof SCREENS,
  colorScheme: "light" | "dark" = "light",
): Promise<Page> {
  const context = await browser.newContext({ viewport: SCREENS[screen], colorScheme });
  context.setDefaultTimeout(30_000);
  return context.newPage();
}

/** What axe finds serious or critical on the page, a line for each element. */
export async function seriousFindings(page: Page): Promise<string[]> {
  // Legacy mode saves a second tab for each page, which only pages with frames need.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"], preload: false, rules: { "target-size": { enabled: true } } })
    .analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${page.url()}: ${id}: ${html.slice(0, 160)}`));
}

export function scrollsSideways(page: Page): Promise<boolean> {
  return page.evaluate("document.documentElement.scrollWidth > innerWidth");
}
