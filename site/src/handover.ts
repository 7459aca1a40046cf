import type { Bodies, Edition } from "./edition-format.ts";

/** The build program puts the edition here before any template is loaded, and the bodies before any is rendered. */
export const handover: { edition?: Edition; bodies?: Bodies } = {};
