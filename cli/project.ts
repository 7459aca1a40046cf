import { isUtf8 } from "node:buffer";
import { aBody, aPath } from "../core/governance/documents/documents.ts";
import { CommandError } from "./output.ts";
import { checkedTimetable, completedFiles, ownFiles, type SavedFile } from "./project-folder.ts";

export interface ProjectFile {
  path: string;
  body: string;
}

export function asDocument({ path, bytes }: SavedFile): ProjectFile {
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new CommandError(`${path}:1: This is not UTF-8 text. Save it as UTF-8.`, "INVALID_DOCUMENT");
  const fault = (aPath.safeParse(path).error ?? aBody.safeParse(bytes.toString()).error)?.issues[0];
  if (fault) throw new CommandError(`${path}:1: ${fault.message}`, "INVALID_DOCUMENT");
  return { path, body: aBody.parse(bytes.toString()) };
}

/** The documents in a folder. */
export async function projectFiles(dir: string): Promise<ProjectFile[]> {
  return ownFiles(dir).map(asDocument);
}

/** The folder's documents, completed by Nightdesk's own and checked together. */
export async function checkedProject(dir: string): Promise<ProjectFile[]> {
  const files = completedFiles(dir);
  await checkedTimetable(files);
  return files.map(asDocument);
}
