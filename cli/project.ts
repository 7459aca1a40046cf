import { isUtf8 } from "node:buffer";
import { hashOf } from "../core/base/ids.ts";
import { aBody, aPath } from "../core/governance/documents/documents.ts";
import { isBinary, isSiteFile, pointerTo } from "../core/governance/documents/site-files.ts";
import { CommandError } from "./output.ts";
import { checkedTimetable, completedFiles, ownFiles, type SavedFile } from "./project-folder.ts";

export interface ProjectFile {
  path: string;
  body: string;
  /** Of an image or a font, whose `body` only names them. */
  bytes?: Buffer;
}

export function asDocument({ path, bytes }: SavedFile): ProjectFile {
  const misnamed = aPath.safeParse(path).error?.issues[0];
  if (misnamed) throw new CommandError(`${path}:1: ${misnamed.message}`, "INVALID_DOCUMENT");
  if (isBinary(path)) return { path, body: pointerTo(hashOf(bytes)), bytes };
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new CommandError(`${path}:1: This is not UTF-8 text. Save it as UTF-8.`, "INVALID_DOCUMENT");
  const fault = aBody.safeParse(bytes.toString()).error?.issues[0];
  if (fault) throw new CommandError(`${path}:1: ${fault.message}`, "INVALID_DOCUMENT");
  return { path, body: aBody.parse(bytes.toString()) };
}

/** What a site is made with. Its pages and its theme are pushed afterwards, since a person has to agree to each. */
export function foundingFiles(files: ProjectFile[]): ProjectFile[] {
  return files.filter(({ path }) => !isSiteFile(path));
}

/** The documents in a folder. */
export async function projectFiles(dir: string): Promise<ProjectFile[]> {
  return ownFiles(dir).map(asDocument);
}

/** The folder's documents, completed by Nightdesk's own and checked together. */
export async function checkedProject(dir: string): Promise<ProjectFile[]> {
  const files = completedFiles(dir);
  await checkedTimetable(dir, files);
  return files.map(asDocument);
}
