import { cacheFolder } from "../../local/cache.ts";

/** The sandbox's compiled programs, which every local stack shares. */
export const bundles = cacheFolder("sandbox") as string;
