import { join } from "node:path";
import { type ProjectFile, projectFiles } from "../project.ts";

/** What a German site has in place of the shipped English rules and mail templates. */
export const GERMAN_FOLDER = join(import.meta.dirname, "de");

export const isGerman = (language: string): boolean => /^de(-|$)/.test(language);

/** Switzerland and Liechtenstein write ss for ß. The rule that says so keeps its own. */
export function spelt(text: string, language: string): string {
  return /^de-(CH|LI)$/.test(language) ? text.replace(/(?<=\p{L})ß/gu, "ss") : text;
}

/** These shipped documents, with the German text of each that has one. */
export async function inGerman(shipped: ProjectFile[], language: string): Promise<ProjectFile[]> {
  const german = new Map((await projectFiles(GERMAN_FOLDER)).map(({ path, body }) => [path, spelt(body, language)]));
  return shipped.map(({ path, body }) => ({ path, body: german.get(path) ?? body }));
}
