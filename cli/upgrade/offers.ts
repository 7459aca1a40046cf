import { hashOf } from "../../core/base/ids.ts";
import { SETTINGS_PATH, salvagedSettings } from "../../core/base/settings/settings.ts";
import { readPlaybook, rulePath } from "../../core/runs/playbooks/playbook.ts";
import { GERMAN_FOLDER, isGerman, spelt } from "../init/german.ts";
import { type ProjectFile, projectFiles } from "../project.ts";
import { root } from "../toolchain.js";
import { distance, merge } from "./merge.ts";
import { type Documents, releases } from "./releases.ts";

/** What this version of Nightdesk would make of one of the owner's documents, or a new one. */
export interface Offer {
  path: string;
  body: string;
  /** The hash of the shipped text. */
  shipped: string;
  /** The shipped changes to lines that the owner has changed too, as a diff. */
  leftOut: string;
  /** The rules that it names and the owner lacks. */
  needs: ProjectFile[];
}

/** The number of the release whose text the owner's is nearest to. Of releases that had the same text, the last counts. */
function originOf(path: string, own: string, all: Documents[]): number {
  const texts = all.map((release) => release.get(path));
  const exact = texts.lastIndexOf(own);
  if (exact >= 0) return exact;
  const distances = texts.map((text) => (text === undefined ? Number.POSITIVE_INFINITY : distance(text, own)));
  return texts.lastIndexOf(texts[distances.indexOf(Math.min(...distances))]);
}

/** The offers for an owner's documents. `all` ends with what is shipped now. What the owner has deleted is not offered again. */
export function offersFor(own: Documents, all: Documents[]): Offer[] {
  const now = all.at(-1) ?? new Map<string, string>();
  const origins = new Map(
    [...own].flatMap(([path, body]) => (now.has(path) ? [[path, originOf(path, body, all)]] : [])),
  );
  const oldest = all[Math.min(...origins.values())] ?? now;
  const needsOf = (body: string) =>
    (readPlaybook(body).value?.rules ?? [])
      .map(rulePath)
      .flatMap((path) => (own.has(path) || !now.has(path) ? [] : [{ path, body: now.get(path) ?? "" }]));

  return [...now].flatMap(([path, text]): Offer[] => {
    const [mine, base] = [own.get(path), all[origins.get(path) ?? -1]?.get(path)];
    if (mine === undefined ? oldest.has(path) : base === text) return [];
    const { text: body, leftOut } = mine === undefined ? { text, leftOut: "" } : merge(base ?? "", mine, text);
    return body === mine && !leftOut ? [] : [{ path, body, shipped: hashOf(text), leftOut, needs: needsOf(body) }];
  });
}

export const asDocuments = (files: ProjectFile[]): Documents => new Map(files.map(({ path, body }) => [path, body]));

/** The releases as they were for this owner: in German for each document that is nearer to its German text. */
async function inOwnLanguage(all: Documents[], own: Documents): Promise<Documents[]> {
  const { language } = salvagedSettings("", own.get(SETTINGS_PATH) ?? "").settings;
  if (!isGerman(language)) return all;
  const english = all.at(-1) ?? new Map<string, string>();
  const german = (await projectFiles(GERMAN_FOLDER)).filter(({ path, body }) => {
    const mine = own.get(path);
    return mine === undefined || distance(spelt(body, language), mine) < distance(english.get(path) ?? "", mine);
  });
  return all.map((release, n) => {
    const texts = german
      .filter(({ path }) => release.has(path))
      .map(({ path, body }): [string, string] => {
        const then =
          n < all.length - 1
            ? all
                .slice(n)
                .find((later) => later.has(`de/${path}`))
                ?.get(`de/${path}`)
            : body;
        return [path, spelt(then ?? body, language)];
      });
    return new Map([...release, ...texts]);
  });
}

/** What this version of Nightdesk has to offer to the owner of these documents. */
export async function shippedOffers(files: ProjectFile[]): Promise<Offer[]> {
  const shipped = (await projectFiles(root)).filter(({ path }) => path !== SETTINGS_PATH);
  const own = asDocuments(files);
  return offersFor(own, await inOwnLanguage([...releases(), asDocuments(shipped)], own));
}
