// The documents of a project's `pages/` and `theme/` folders, which go onto the site as they are.

const NAME = "[a-z0-9][a-z0-9-]{0,59}";
const PART = "[\\w[][\\w.[\\]-]{0,79}";

export const OWN_PAGE = new RegExp(`^pages/(${NAME})\\.md$`);
export const PAGE_IMAGE = /^pages\/(\w[\w.-]{0,79}\/)?\w[\w.-]{0,79}\.(png|jpe?g|webp|gif|PNG|JPE?G|WEBP|GIF)$/;
export const THEME_FILE = new RegExp(`^theme(/${PART}){1,6}$`);

const THEME_TEXT = /\.(astro|ts|m?js|css|json|md|txt|xml|html|webmanifest)$/;
const POINTER = /^sha256:([0-9a-f]{64})\n$/;

export const MAX_FILE_BYTES = 10 * 2 ** 20;

export function isSiteFile(path: string): boolean {
  return [OWN_PAGE, PAGE_IMAGE, THEME_FILE].some((kind) => kind.test(path));
}

/** Such a document's bytes lie in the bucket, and its text only names them. So it has versions and approvals like any other. */
export function isBinary(path: string): boolean {
  return PAGE_IMAGE.test(path) || (THEME_FILE.test(path) && !THEME_TEXT.test(path));
}

export function pointerTo(hash: string): string {
  return `sha256:${hash}\n`;
}

export function hashIn(pointer: string): string | undefined {
  return POINTER.exec(pointer)?.[1];
}
