import type { Settings } from "../../base/settings/settings.ts";
import type { DocumentKind } from "./documents.ts";

const PLACEHOLDER = /\{\{\s*([\w.]+)\s*\}\}/g;

function figureAt(settings: Settings, path: string): string | undefined {
  const value = path
    .split(".")
    .reduce<unknown>(
      (inner, key) => (inner && Object.hasOwn(inner, key) ? Reflect.get(inner, key) : undefined),
      settings,
    );
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean"
    ? String(value)
    : undefined;
}

/** Fills in `{{money.dayHard}}` and the like, so that no rule repeats by hand a figure that code enforces. */
export function withFigures(text: string, settings: Settings): string {
  return text.replace(PLACEHOLDER, (placeholder, path: string) => figureAt(settings, path) ?? placeholder);
}

export const proseDocument: DocumentKind = {
  matches: /^(rules|playbooks)\//,
  problems: (body, { settings }) =>
    body.split("\n").flatMap((text, index) =>
      [...text.matchAll(PLACEHOLDER)]
        .filter(([, path = ""]) => figureAt(settings, path) === undefined)
        .map(([placeholder]) => ({
          line: index + 1,
          message: `${placeholder} names no setting. Use one such as {{articles.perDay}}.`,
        })),
    ),
};
