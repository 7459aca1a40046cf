import { eq } from "drizzle-orm";
import { type Organisation, organisations } from "../../../d1/schema/directory.ts";
import { plus } from "../../../d1/store.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { readPath } from "../files/cells.ts";
import { labelOf, ownFieldText, readOwnField } from "../files/own-fields.ts";
import { findMatch } from "./candidates.ts";
import { askAbout } from "./duplicates.ts";
import {
  type Changes,
  categoriesOf,
  edited,
  type OrganisationRecord,
  onlyIfUnchanged,
  saveOrganisation,
  union,
} from "./record.ts";

const invalid = (message: string) => refusal("INVALID_INPUT", message);

/** The changes with each own field as its declared type, and each address as a path. */
export function checkedChanges(ctx: Context, record: OrganisationRecord, changes: Changes): Changes | Refusal {
  const declared = ctx.settings.directory.fields;
  const fields: NonNullable<Changes["fields"]> = {};
  for (const [name, given] of Object.entries(changes.fields ?? {})) {
    if (!Object.hasOwn(declared, name) && !Object.hasOwn(record.fields, name))
      return invalid(`There is no field ${name}. Declare it under directory.fields in settings.yaml.`);
    const text = ownFieldText(given);
    const value = text === "" ? null : readOwnField(text, declared[name]);
    if (refused(value)) return invalid(`${labelOf(name, declared)}: ${value.message}`);
    fields[name] = value;
  }
  const paths = changes.formerPaths?.map(readPath);
  const badPath = paths?.find(refused);
  if (badPath) return invalid(badPath.message);
  const formerPaths = paths && union(paths.flatMap((path) => (refused(path) ? [] : path)));
  return { ...changes, ...(changes.fields && { fields }), ...(formerPaths && { formerPaths }) };
}

/** A category is spelled as it is elsewhere. To change only the case of one's own respells it for all. */
async function spelled(
  ctx: Context,
  record: OrganisationRecord,
  category: string,
): Promise<{ category: string; writes?: Write }> {
  if (category === record.category) return { category };
  if (category.toLowerCase() !== record.category?.toLowerCase())
    return { category: (await categoriesOf(ctx)).get(category.toLowerCase()) ?? category };
  const set = { category, version: plus(organisations.version, 1) };
  return { category, writes: ctx.store.update(organisations, set, eq(organisations.category, record.category)) };
}

/** Asks about the organisations that an edit has made it look like. */
async function askAboutDoubles(ctx: Context, before: OrganisationRecord, after: OrganisationRecord): Promise<Write> {
  const { id, name, city, website } = after;
  if (name === before.name && city === before.city && website === before.website) return undefined;
  const { same, maybe } = await findMatch(ctx, { name, city, website }, id);
  return askAbout(
    ctx,
    [...(same ? [same] : []), ...maybe].map(({ record }) => [id, record.id]),
  );
}

/** Changes a record, stored or new. Nothing is published. */
export async function editOrganisation(
  ctx: Context,
  record: OrganisationRecord | Organisation,
  given: Changes,
): Promise<{ record: OrganisationRecord; writes: Write } | Refusal> {
  const changes = checkedChanges(ctx, record, given);
  if (refused(changes)) return changes;
  const spelling = changes.category ? await spelled(ctx, record, changes.category) : undefined;
  const next = edited(record, { ...changes, ...(spelling && { category: spelling.category }) });
  const whereStored = "seq" in record && [onlyIfUnchanged(ctx, [record]), await askAboutDoubles(ctx, record, next)];
  return { record: next, writes: [whereStored, spelling?.writes, saveOrganisation(ctx, next)] };
}
