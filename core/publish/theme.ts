import { and, eq, like, sql } from "drizzle-orm";
import { documents } from "../../d1/schema/desk.ts";
import type { Page, Release } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import type { Context, Write } from "../base/context.ts";
import { idOf, newId } from "../base/ids.ts";
import { keysOf } from "../governance/documents/binaries.ts";
import type { DocumentKind } from "../governance/documents/documents.ts";
import { hashIn, isBinary, THEME_FILE } from "../governance/documents/site-files.ts";
import { currentTroubles, endTrouble, reportTrouble } from "../governance/troubles/troubles.ts";
import { queueRun } from "../runs/queue-run.ts";
import { PUBLISHER } from "./queue.ts";
import { liveRelease, siteAt } from "./releases.ts";
import type { Failure } from "./selection.ts";
import type { Theme } from "./snapshot-format.ts";

/** A theme has failed a build. While this lasts, it is not tried again. */
export const THEME_FAULT = { kind: "theme" };

const MAX_FILES = 200;
/** The sources travel with the build's job. */
const MAX_CHARACTERS = 1_000_000;

const inTheme = like(documents.path, "theme/%");

async function currentTheme(ctx: Context): Promise<Theme | undefined> {
  const { path, version, createdAt } = documents;
  const where = and(eq(documents.current, true), inTheme);
  const rows = await ctx.store.pick(documents, { path, version, createdAt }, { where, orderBy: path });
  if (rows.length === 0) return undefined;
  return { id: idOf("theme", JSON.stringify(rows)), files: rows.map((row) => `${row.path}@${row.version}`) };
}

async function liveTheme(ctx: Context): Promise<Theme | undefined> {
  const live = await liveRelease(ctx);
  return live && siteAt(live).theme;
}

async function isFaulty(ctx: Context, theme: Theme): Promise<boolean> {
  return (await currentTroubles(ctx, THEME_FAULT.kind)).some(({ subject }) => subject === theme.id);
}

/** The theme of the next release: the project's, or while that is at fault, the one that is live. */
export async function nextTheme(ctx: Context): Promise<Theme | undefined> {
  const theme = await currentTheme(ctx);
  return theme && (await isFaulty(ctx, theme)) ? liveTheme(ctx) : theme;
}

/** A takedown tries no new theme, and takes the shipped one if the live one may be what holds it up. */
export async function themeOfTakedown(ctx: Context, items: Page[]): Promise<Theme | undefined> {
  const theme = await liveTheme(ctx);
  return theme && items.every(({ failures }) => failures < 2) && !(await isFaulty(ctx, theme)) ? theme : undefined;
}

/** What a build needs of a theme: each file's text by its path, and the bucket's key of each binary one by its hash. */
export async function themeFiles(
  ctx: Context,
  theme: Theme | undefined,
): Promise<{ sources?: Record<string, string>; stored?: Record<string, string> }> {
  if (!theme) return {};
  const { path, version, body } = documents;
  const where = and(inTheme, among(sql`${path} || '@' || ${version}`, theme.files));
  const rows = await ctx.store.pick(documents, { path, body }, { where });
  const binaries = rows.filter((row) => isBinary(row.path));
  return {
    sources: Object.fromEntries(rows.map((row) => [row.path, row.body])),
    stored: Object.fromEntries(binaries.map((row) => [hashIn(row.body), keysOf(row.body).original])),
  };
}

/** If the theme is to blame for a failed release, and none of its pages, the write that sets the theme aside. */
export async function blameTheme(ctx: Context, release: Release, items: Page[], failure: Failure): Promise<Write> {
  const { theme } = siteAt(release);
  if (!theme || !failure.content || release.target !== "pages") return undefined;
  const { problems } = failure;
  const ofItems = problems.length > 0 && problems.every(({ path }) => items.some((item) => item.path === path));
  const isNew = theme.id !== (await liveTheme(ctx))?.id;
  if (!release.takedown && !(isNew && (failure.theme || !ofItems))) return undefined;
  return reportTrouble(ctx, {
    ...THEME_FAULT,
    subject: theme.id,
    lasting: true,
    title: release.takedown
      ? "Your theme failed, so a takedown uses the shipped one"
      : "The change to your theme is not live",
    detail: failure.reason,
    cure: "Mend the theme and push it. Articles are published meanwhile, in the layout that is live.",
    actions: [{ label: "Try again", operation: "release_retry", input: {} }],
  });
}

export const themeDocument: DocumentKind = {
  matches: THEME_FILE,
  problems(_body, { bodies }, _areas, path) {
    const files = [...bodies].filter(([other]) => THEME_FILE.test(other));
    const characters = files.reduce((sum, [, body]) => sum + body.length, 0);
    const message = `A theme has at most ${MAX_FILES} files and ${MAX_CHARACTERS} characters of text.`;
    const tooLarge = files.length > MAX_FILES || characters > MAX_CHARACTERS;
    return tooLarge && path === files.at(-1)?.[0] ? [{ line: 1, message }] : [];
  },
  loosens: () => ["It is part of your theme: code that builds the site, and words that go out unchecked as yours."],
  changed: (ctx) => queueRun(ctx, PUBLISHER, newId("theme")),
};

/** A theme can also fail for a page or a category that it links to. */
export const themeInputs: DocumentKind = {
  matches: /^(theme\/|pages\/|settings\.yaml$)/,
  problems: () => [],
  changed: (ctx) => endTrouble(ctx, THEME_FAULT),
};
