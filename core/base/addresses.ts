// A page is stored under a path that never changes, such as `/articles/SLUG/`. Where readers find it is a setting.

/** The patterns of the stored paths, which are also the settings' defaults. */
export const STORED = { articlePath: "/articles/:slug/", profilePath: "/directory/:slug/" };

export type Patterns = typeof STORED;

/** The settings, or those of a release. */
export interface Addressing extends Partial<Patterns> {
  /** The patterns that earlier releases had. */
  formerPatterns?: Partial<Record<keyof Patterns, string[]>>;
}

/** The names at the site's root that the shipped theme uses. */
export const RESERVED_NAMES = [
  ..."404 agent-activity archive articles category directory imprint interviews".split(" "),
  ..."media pagefind privacy propose scripts search system".split(" "),
];

const KINDS = ["articlePath", "profilePath"] as const;

/** The slug in a path, if the path has this pattern. */
export function slugIn(pattern: string, path: string): string | undefined {
  const folder = pattern.replace(":slug/", "");
  const slug = path.startsWith(folder) ? /^([a-z0-9-]+)\/$/.exec(path.slice(folder.length))?.[1] : undefined;
  return slug && !(folder === "/" && RESERVED_NAMES.includes(slug)) ? slug : undefined;
}

function moved(path: string, from: string, to: string): string | undefined {
  const slug = slugIn(from, path);
  const address = slug && to.replace(":slug", slug);
  return address && slugIn(to, address) && address;
}

/** Where the site serves the page that is stored at `path`. One that would hide a page such as `/search/` stays put. */
export function addressOf(site: Addressing, path: string): string {
  for (const kind of KINDS) {
    const address = site[kind] && moved(path, STORED[kind], site[kind]);
    if (address) return address;
  }
  return path;
}

/** The other addresses at which earlier releases served the page that is stored at `path`. */
export function formerAddresses(site: Addressing, path: string): string[] {
  if (!site.formerPatterns) return [];
  const all = KINDS.filter((kind) => slugIn(STORED[kind], path)).flatMap((kind) =>
    (site.formerPatterns?.[kind] ?? []).map((pattern) => moved(path, STORED[kind], pattern) ?? path),
  );
  return [...new Set(all)].filter((address) => address !== addressOf(site, path));
}

/** Every address that the page stored at `path` has or had, the present one first. */
export function everyAddress(site: Addressing, path: string): string[] {
  return [...new Set([addressOf(site, path), ...formerAddresses(site, path), path])];
}

/** The stored paths that an address can stand for, itself first. Which of them is a page, only the rows can say. */
export function pathsBehind(site: Addressing, address: string): string[] {
  const stored = KINDS.flatMap((kind) =>
    [site[kind] ?? STORED[kind], ...(site.formerPatterns?.[kind] ?? [])].flatMap(
      (pattern) => moved(address, pattern, STORED[kind]) ?? [],
    ),
  );
  return [...new Set([address, ...stored])];
}

/** The addressing of the release after `last`. It leaves out what is as stored, so that the defaults call for no release. */
export function nextAddressing(last: Addressing | undefined, now: Patterns): Addressing {
  const changed = KINDS.filter((kind) => now[kind] !== STORED[kind]).map((kind) => [kind, now[kind]]);
  const former = KINDS.flatMap((kind) => {
    const used = last ? [...(last.formerPatterns?.[kind] ?? []), last[kind] ?? STORED[kind]] : [];
    const patterns = [...new Set(used)].filter((pattern) => pattern !== now[kind]);
    return patterns.length > 0 ? [[kind, patterns]] : [];
  });
  return { ...Object.fromEntries(changed), ...(former.length > 0 && { formerPatterns: Object.fromEntries(former) }) };
}
