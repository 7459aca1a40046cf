import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../core/base/refusal.ts";

const PLACE = /(?<![\w-])(theme\/[\w./[\]-]+\.\w+)(?:\?[^:\s]*)?:(\d+)/;

/** What Astro and its bundler add to an error. */
interface Located {
  stack?: string;
  id?: string;
  loc?: { file?: string; line?: number };
  errors?: unknown[];
}

/** An error's message, after the file and line of the theme at which it arose, if it names one. */
export function faultIn(error: unknown): string {
  const { stack = "", id, loc, errors } = Object(error) as Located;
  if (errors?.[0]) return faultIn(errors[0]);
  const message = stripVTControlCharacters(messageOf(error)).trim();
  if (isOfTheme(message)) return message;
  const [, file, line] =
    PLACE.exec(
      `${loc?.file ?? id}:${loc?.line}\n${message}\n${decodeURIComponent(stack.replace(/%(?!5[BD])/g, "%25"))}`,
    ) ?? [];
  return file ? `${file}:${line}: ${message.split("\n")[0]}` : message;
}

/** Where a theme's sources first hold this text, as in `theme/components/header.astro:4`. */
export function placeOf(text: string, sources: Record<string, string>): string | undefined {
  const [path, source = ""] = Object.entries(sources).find(([, body]) => body.includes(text)) ?? [];
  return path && `${path}:${source.slice(0, source.indexOf(text)).split("\n").length}`;
}

/** A message about a theme starts with the path of a file or a folder of it. */
export function isOfTheme(message: string): boolean {
  return message.startsWith("theme/");
}
