import { unescape } from "node:querystring";
import { RESERVED_NAMES } from "../../base/addresses.ts";

/** The name of imported posts as a kind of page. */
export const POST = { kind: "post" };

export const MAX_POSTS = 10_000;
export const MAX_POST_CHARACTERS = 500_000;
/** One import is one release, which the publisher holds in memory. */
export const MAX_IMPORT_CHARACTERS = 25_000_000;
export const POSTS_AT_ONCE = 100;

/** An image's `src` in a post's HTML: the name under which it is stored. */
export const POST_IMAGE = /^\/_image\/([0-9a-f]{32})$/;
export const imageSource = (name: string): string => `/_image/${name}`;

/** A file's name holds 255 bytes. */
const MAX_PART_BYTES = 240;

function plainPart(part: string): string {
  const letters = Array.from(part.replace(/[^\p{L}\p{M}\p{N}._~-]+/gu, "-").replace(/^[._]+/, "-")).slice(
    0,
    MAX_PART_BYTES,
  );
  while (Buffer.byteLength(letters.join("")) > MAX_PART_BYTES) letters.pop();
  return letters.join("");
}

/**
 * Where the site serves a post that was at this address. That is the address itself wherever it can be, since Pages heeds
 * only 2,000 redirects. Undefined for the home page.
 */
export function servedPath(address: string): string | undefined {
  const bare = unescape(address).replace(/(\/index)?\.(html?|php|aspx?)$/i, "");
  const parts = bare.split("/").filter(Boolean).map(plainPart);
  const [first] = parts;
  if (first === undefined) return undefined;
  // `/articles/` has no page of the site's own, only the articles.
  const isTheSites =
    (RESERVED_NAMES.includes(first) && !(first === "articles" && parts.length > 1)) ||
    /\.(xml|txt|json|css|svg)$/.test(first);
  return `${isTheSites ? "/posts" : ""}/${parts.join("/")}/`;
}
