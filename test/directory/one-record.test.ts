import * as fc from "fast-check";
import { expect, test } from "vitest";
import { onlyPlaybooks } from "../interviews/support.ts";
import { openTestDesk, type TestDesk } from "../support/desk.ts";
import { exported, importing, profilesDue, propose } from "./support.ts";

// A row's description says which firm it is truly about. The product never compares descriptions.
const FIRMS = [
  { names: ["Sample Mill", "SAMPLE MILL", "Sample Mill AG"], cities: ["", "Bern", "Thun"] },
  { names: ["Müller Velo", "Mueller Velo", "Müller Velo GmbH"], cities: ["", "St. Gallen", "Winterthur"] },
  { names: ["Bea Private"], cities: ["", "Chur", "Biel"] },
  { names: ["Sample Forge"], cities: ["Aarau"], namesake: true },
  { names: ["Sample Forge"], cities: ["Zug"], namesake: true },
];

const firm = fc.nat(FIRMS.length - 1);
const row = fc
  .record({ firm, name: fc.nat(2), city: fc.nat(2), site: fc.boolean(), contact: fc.nat(2), size: fc.nat(2) })
  .map(({ firm, name, city, site, contact, size }) => {
    const { names, cities, namesake } = FIRMS[firm];
    return {
      name: names[name % names.length],
      city: cities[city % cities.length],
      website: site || namesake ? `https://firm${firm}.example` : "",
      email: contact ? `person${contact}@firm${firm}.example` : "",
      description: `Firm ${firm}`,
      size: size ? String(size) : "",
    };
  });
const step = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({ does: fc.constant("import"), rows: fc.array(row, { minLength: 1, maxLength: 4 }) }),
  },
  { weight: 1, arbitrary: fc.record({ does: fc.constant("propose"), row }) },
  { weight: 2, arbitrary: fc.record({ does: fc.constant("publish") }) },
  {
    weight: 5,
    arbitrary: fc.record({ does: fc.constantFrom("rename", "move", "remove", "erase", "erase"), firm, n: fc.nat(1) }),
  },
);

const firmOf = ({ description }) => Number(description.slice(-1));
const unlessRefused = (codes: string[]) => (error) => expect(codes).toContain(error.code);

async function carryOut(desk: TestDesk, step, gone: { removed: Set<string>; erased: Set<string> }) {
  const records = await desk.sql("select id, description from organisations");
  const id = records.find((record) => firmOf(record) === step.firm)?.id;
  if (step.does === "import") {
    // One file that has a name in two cities, and nothing that links them, lists two firms.
    const cityOf = (firm: string) => step.rows.find((one) => one.description === firm && one.city)?.city ?? "";
    const isLinked = (firm: string) => step.rows.every((one) => one.description !== firm || one.website);
    const rows = step.rows.map((one) => (isLinked(one.description) ? one : { ...one, city: cityOf(one.description) }));
    await importing(desk, ...[Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join()));
  }
  if (step.does === "publish") for (const changes of [false, true]) await desk.person("profile_publish", { changes });
  if (step.does === "propose") {
    const { name, city, website, description } = step.row;
    const { id, view } = await propose(desk, { name, city, website, description });
    const sameAs = records.find((record) => record.description === description)?.id ?? "new";
    const edit = view.editable.replace("sameAs:", `sameAs: ${sameAs}`);
    await desk.decide(id, "approve", { edit }).catch(unlessRefused(["EXISTS", "TAKEN_DOWN"]));
  }
  if (step.does === "erase") {
    const email = `person${step.n + 1}@firm${step.firm}.example`;
    await desk.call("contact_erase", { email });
    gone.erased.add(email);
  }
  if (id && (step.does === "rename" || step.does === "move")) {
    const change =
      step.does === "move" ? { city: `Town ${step.firm}${step.n}` } : { name: `Works ${step.firm}${step.n}` };
    await desk.person("profile_edit", { id, ...change }).catch(unlessRefused(["TAKEN_DOWN"]));
  }
  if (id && step.does === "remove") {
    await desk.call("profile_remove", { id });
    gone.removed.add(id);
  }
}

/** A person who knows the truth answers every question. */
async function answerQuestions(desk: TestDesk, turn: number) {
  for (;;) {
    const [pair] = await desk.list("organisation_duplicates");
    if (!pair) return;
    const ids = turn % 2 ? [pair.first.id, pair.second.id] : [pair.second.id, pair.first.id];
    const firms = await desk.sql("select distinct description from organisations where id in (?, ?)", ...ids);
    await desk.person(firms.length === 1 ? "organisation_merge" : "organisation_keep_apart", {
      id: ids[0],
      other: ids[1],
    });
  }
}

async function expectSound(desk: TestDesk, { removed, erased }, addresses: Map<string, string>) {
  const records = await desk.sql(`select id, description,
    (select json_group_array(email) from contacts where organisation_id = organisations.id) as emails,
    (select json_group_array(key) from organisation_keys where organisation_id = organisations.id) as keys from organisations`);
  expect(records.map(firmOf)).toEqual([...new Set(records.map(firmOf))]);
  const emails = records.flatMap((record) => JSON.parse(record.emails).map((email) => [email, firmOf(record)]));
  expect(emails.filter(([email, firm]) => erased.has(email) || !email.includes(`firm${firm}.`))).toEqual([]);
  expect(emails).toHaveLength((await desk.sql("select 1 from contacts")).length);

  const site = await profilesDue(desk);
  const shown = Object.values(site).map(firmOf);
  expect(shown).toEqual([...new Set(shown)]);
  const isRemoved = ({ id, keys }) => [id, ...JSON.parse(keys)].some((one) => removed.has(one));
  expect(records.filter(isRemoved).filter((record) => shown.includes(firmOf(record)))).toEqual([]);
  const answering = Object.entries(site).flatMap(([path, page]) => [path, ...page.formerPaths]);
  for (const [path, id] of addresses)
    if (records.some((record) => !isRemoved(record) && (record.id === id || record.keys.includes(id))))
      expect(answering).toContain(path);
  for (const { path, id } of await desk.sql("select path, id from listings where state = 'listed'"))
    addresses.set(path, id);
}

async function expectRoundTrip(desk: TestDesk) {
  const { csv } = await desk.call("directory_export");
  const before = await exported(desk);
  expect(await importing(desk, csv)).toMatchObject({ newContacts: 0, newOrganisations: 0, refused: [], notes: [] });
  expect((await desk.call("directory_export")).csv).toBe(csv);
  for (const table of ["organisations", "organisation_keys", "possible_duplicates", "listings", "contacts"])
    await desk.sql(`delete from ${table}`);
  await importing(desk, csv);
  expect(await exported(desk)).toEqual(before);
}

test("whatever is done, an organisation has one record, what was removed is not served, and an export reads back", async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 18 }), async (steps) => {
    const desk = await openTestDesk({
      // A takedown would be built despite the publisher's switch. The queue of pages shows what a build would get.
      documents: onlyPlaybooks("proposals-processor"),
      publisher: false,
      settings: { directory: { fields: { size: { type: "number", public: true } } } },
    });
    try {
      await desk.sql(
        "create trigger no_builds before insert on runs when new.task = 'publisher' begin select raise(ignore); end",
      );
      const [gone, addresses] = [{ removed: new Set<string>(), erased: new Set<string>() }, new Map()];
      for (const [turn, one] of steps.entries()) {
        await carryOut(desk, one, gone);
        await answerQuestions(desk, turn);
        await expectSound(desk, gone, addresses);
      }
      await expectRoundTrip(desk);
      expect(desk.logged).toEqual([]);
    } finally {
      await desk.close();
    }
  });
  await fc.assert(property, {
    seed: 1,
    numRuns: 5,
    endOnFailure: true,
  });
});
