import type { Context } from "../../base/context.ts";
import { type Area, partsOf } from "../../base/parts.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { loosened } from "../../base/settings/loosening.ts";
import { SETTINGS_PATH, settingsSchemaOf, storedSettingsSchema } from "../../base/settings/settings.ts";
import { documentRefusal, readYaml } from "../../base/yaml-document.ts";
import { currentDocuments, type DocumentKind, problemsRefusal } from "./documents.ts";

const settingsIn = (body: string | undefined) => readYaml(body ?? "", storedSettingsSchema);

export const settingsDocument: DocumentKind = {
  matches: /^settings\.yaml$/,
  problems: (body, _set, areas) => readYaml(body, settingsSchemaOf(areas)).problems,
  loosens(before, after, _settings, areas = []) {
    const schema = settingsSchemaOf(areas);
    // What was stored may have the section of an extension that has changed or gone since.
    const valuesOf = (body = "") => readYaml(body, schema).value ?? settingsIn(body).value;
    return loosened(schema, valuesOf(before), valuesOf(after));
  },
};

const kindsOf = (areas: Area[], path: string) =>
  partsOf(areas, "documentKinds").filter(({ matches }) => matches.test(path));

function joined(refusals: (Refusal | undefined)[]): Refusal | undefined {
  const found = refusals.filter((one) => one !== undefined);
  return found.length > 1 ? refusal("INVALID_DOCUMENT", found.map(({ message }) => message).join("\n")) : found[0];
}

/** Every fault in a set of documents. They are checked together, since playbooks name rules and both name settings. */
export function documentSetRefusal(areas: Area[], bodies: ReadonlyMap<string, string>): Refusal | undefined {
  const { value: settings, problems } = settingsIn(bodies.get(SETTINGS_PATH));
  if (!settings) return documentRefusal(SETTINGS_PATH, problems);
  const check = ([path, body]: [string, string]) =>
    problemsRefusal(
      path,
      kindsOf(areas, path).flatMap((kind) => kind.problems(body, { bodies, settings }, areas, path)),
    );
  return joined([...bodies].map(check));
}

/** Why the stored documents may not change like this; a `body` of undefined removes one. */
export async function changeRefusal(
  ctx: Context,
  changes: { path: string; body: string | undefined }[],
): Promise<Refusal | undefined> {
  const bodies = new Map((await currentDocuments(ctx)).map(({ path, body }) => [path, body]));
  for (const { path, body } of changes) {
    if (body === undefined) bodies.delete(path);
    else bodies.set(path, body);
  }
  const conflicts = async ({ path, body }: (typeof changes)[number]) => {
    if (body === undefined) return undefined;
    const problems = await Promise.all(
      kindsOf(ctx.ports.areas, path).map(async (kind) => kind.conflicts?.(ctx, body, path) ?? []),
    );
    return problemsRefusal(path, problems.flat());
  };
  return documentSetRefusal(ctx.ports.areas, bodies) ?? joined(await Promise.all(changes.map(conflicts)));
}

export function whatLoosens(ctx: Context, path: string, before: string | undefined, after: string): string[] {
  return kindsOf(ctx.ports.areas, path).flatMap(
    (kind) => kind.loosens?.(before, after, ctx.settings, ctx.ports.areas) ?? [],
  );
}

/** The warnings about each of these changes, which have passed `changeRefusal`. */
export async function warningsAbout(ctx: Context, changes: { path: string; body: string }[]): Promise<string[][]> {
  const bodies = new Map([...(await currentDocuments(ctx)), ...changes].map(({ path, body }) => [path, body]));
  const set = { bodies, settings: settingsIn(bodies.get(SETTINGS_PATH)).value ?? ctx.settings };
  const about = async (path: string) =>
    (
      await Promise.all(kindsOf(ctx.ports.areas, path).map(async (kind) => kind.warnings?.(ctx, path, set) ?? []))
    ).flat();
  return Promise.all(changes.map(({ path }) => about(path)));
}
