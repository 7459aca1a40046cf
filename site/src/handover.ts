import type { Edition } from "./edition-format.ts";

/** The build program puts the edition here before any template is loaded. */
export const handover: { edition?: Edition } = {};
