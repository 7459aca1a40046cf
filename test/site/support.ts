import { parse, stringify } from "yaml";
import type { TestDesk } from "../support/desk.ts";

export const SITE = "https://nightdesk-main.pages.dev";

const ORGANISATIONS = [
  { name: "Sample Bakery", city: "Bern", category: "Food", description: "Bakes bread with flour from the region." },
  {
    name: "Müller Velo",
    city: "Zürich",
    category: "Transport",
    description: "Repairs bicycles and lends cargo bikes.",
  },
  {
    name: "Sample Garden",
    city: "Bern",
    category: "Nature",
    description: "Call Ada on +41 31 555 01 23 or write to ada@garden.example.",
  },
].map((one, n) => ({
  ...one,
  email: `ada@org${n}.example`,
  person: "Ada Private",
  website: `https://org${n}.example/`,
}));

/** Adds the sample organisations, and gives their ids in the same order. */
export async function addOrganisations(desk: TestDesk): Promise<string[]> {
  for (const one of ORGANISATIONS) await desk.call("contact_add", { ...one, basis: "none", obtainedFrom: "A sample" });
  return (await desk.list("profile_list")).map(({ id }) => id).reverse();
}

export function changeSettings(desk: TestDesk, change: (settings: any) => object) {
  return desk.edit("settings.yaml", (body) => stringify({ ...parse(body), ...change(parse(body)) }));
}

export async function pathOf(desk: TestDesk, id: string): Promise<string> {
  return new URL((await desk.call("profile_show", { id })).url).pathname;
}

/** Lets the publisher, which a test otherwise keeps off, send all that is queued in one build. */
export async function release(desk: TestDesk) {
  await desk.call("switch_on", { name: "publisher" });
  await desk.run("publisher");
  await desk.call("switch_off", { name: "publisher" });
  const [last] = await desk.list("release_list");
  if (last?.state !== "live") throw new Error(`The release is not live: ${last?.reason} ${desk.logged.join()}`);
}
