import { and, not, sql } from "drizzle-orm";
import { listings, organisations } from "../../../d1/schema/directory.ts";
import { pages } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import { addressOf } from "../../base/addresses.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { slugOf } from "../../base/slug.ts";
import { TAKEDOWN } from "../../publish/queue.ts";

interface Unplaced {
  id: string;
  path: string;
  /** 0 while it is not stored. From then on it keeps its path, so that links and badges keep working. */
  revision: number;
  page: { name: string; city: string | null };
}

const NUMBERS = [2, 3, 4, 5, 6, 7, 8, 9];

/** Its name; for a namesake its name and place; then a number. Digits alone are a page of the list. */
export function pathsToTry({ name, city }: Unplaced["page"]): string[] {
  const slug = slugOf(name);
  const placed = [slug, slugOf(city ?? "")].filter(Boolean).join("-");
  const slugs = slug ? [slug, placed, ...NUMBERS.map((number) => `${placed}-${number}`)] : [];
  return [...new Set(slugs)].filter((one) => /\D/.test(one)).map((one) => `/directory/${one}/`);
}

/** Who has or had each of these addresses. One that was taken down is nobody's for good. */
async function holdersOf(ctx: Context, paths: string[]): Promise<Map<string, { id: string }[]>> {
  const { store } = ctx;
  const { id, formerPaths } = organisations;
  const redirects = sql`exists (select 1 from json_each(${formerPaths}) as former where ${among(sql`former.value`, paths)})`;
  const [served, listed, former, buried] = await Promise.all([
    store.pick(pages, { id: pages.subject, path: pages.path }, { where: among(pages.path, paths) }),
    store.pick(listings, { id: listings.id, path: listings.path }, { where: among(listings.path, paths) }),
    store.pick(organisations, { id, formerPaths }, { where: redirects }),
    ctx.tombstones.list(TAKEDOWN),
  ]);
  const redirected = former.flatMap((one) => one.formerPaths.map((path) => ({ id: one.id, path })));
  return Map.groupBy(
    [...served, ...listed, ...redirected, ...buried.map((path) => ({ id: "", path }))],
    ({ path }) => path,
  );
}

/** Gives each new profile the first readable path that was never another's. Without one it keeps the path with its id. */
export async function withReadablePaths<Profile extends Unplaced>(
  ctx: Context,
  profiles: Profile[],
  isNew = (one: Profile) => one.revision === 0,
): Promise<Profile[]> {
  const spellings = (path: string) => [path, addressOf(ctx.settings.site, path)];
  const wanted = profiles.filter(isNew).flatMap(({ page }) => pathsToTry(page).flatMap(spellings));
  if (wanted.length === 0) return profiles;
  const holders = await holdersOf(ctx, [...new Set(wanted)]);
  return profiles.map((profile) => {
    const isFree = (path: string) =>
      spellings(path).every((one) => (holders.get(one) ?? []).every(({ id }) => id === profile.id));
    const path = isNew(profile) && pathsToTry(profile.page).find(isFree);
    if (!path) return profile;
    holders.set(path, [profile]);
    return { ...profile, path };
  });
}

/** Two namesakes may be published at one moment. */
export function onlyIfPathsFree({ store }: Context, profiles: { id: string; path: string }[]): Write {
  const [ids, paths] = [profiles.map(({ id }) => id), profiles.map(({ path }) => path)];
  const taken = store.exists(listings, and(among(listings.path, paths), not(among(listings.id, ids))));
  return onlyIf(not(taken), "CHANGED", "Another profile has taken its address meanwhile. Try again.");
}
