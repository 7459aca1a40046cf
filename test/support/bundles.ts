import { join } from "node:path";

/** Tests share the sandbox's compiled programs. */
export const bundles = join(import.meta.dirname, "../../dist");
