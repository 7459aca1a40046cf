/** A program's working folder and home: the only place where its files are kept. */
export const WORK = "/work";

/** The read-only copy of this package inside a sandbox. */
export const PACKAGE_ROOT = "/opt/nightdesk";

/** What is compiled when the image is built. */
export const BUNDLES = `${PACKAGE_ROOT}/dist`;
export const PRESS = `${BUNDLES}/press.mjs`;

/** Parsing makes much short-lived garbage. */
const ROOMY = "--max-semi-space-size=64";

/** The command line of each program that a job may name. */
export const PROGRAMS = new Map<string, string[]>([
  ["session", ["node", `${BUNDLES}/session.mjs`]],
  ["build-site", ["node", ROOMY, `${BUNDLES}/build-site.mjs`, PRESS, `${PACKAGE_ROOT}/sandbox/build-site`]],
  ["read-source", ["node", `${PACKAGE_ROOT}/sandbox/read-source/main.ts`]],
  ["seal-check", ["node", `${PACKAGE_ROOT}/sandbox/seal-check/main.ts`]],
]);
