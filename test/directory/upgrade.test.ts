import { expect, test } from "vitest";
import { pathOf } from "../site/support.ts";
import { startMailDesk } from "../support/mail.ts";
import { FORMAT_2, startUpgraded } from "../transfer/format-2.ts";
import { exported, idOf, importing, profilesDue } from "./support.ts";

test("a directory of the second format gets one record for each firm, and every profile address keeps answering", async () => {
  const desk = await startUpgraded();
  await desk.call("switch_off", {});
  await desk.advance({ minutes: 1 });
  expect(await desk.sql("select id from organisations where upgrade_at is not null")).toEqual([]);
  expect((await exported(desk)).filter(({ name }) => /Mill|Dairy/.test(name))).toMatchObject([
    { name: "Sample Mill", city: "Bern", email: "office@mill.example" },
    { name: "Sample Dairy", city: "Spiez", category: "Food" },
  ]);
  // Each of the two has a contact of its own, so they may be branches.
  expect(await desk.list("organisation_duplicates")).toMatchObject([
    { first: { city: "Bern" }, second: { city: "Biel" } },
  ]);
  expect(await desk.call("profile_list", {}, "second")).toMatchObject({
    items: [{ name: "Sample Mill", city: "Basel" }],
  });

  const old = ["name,city", "Sample Dairy,Thun", "Sample Closed Shop,", "Sample Mill,"];
  expect(await importing(desk, ...old)).toMatchObject({ newOrganisations: 0 });
  const site = await profilesDue(desk);
  const answering = Object.entries(site).flatMap(([path, { formerPaths = [] }]) => [path, ...formerPaths]);
  const listed = FORMAT_2.rows.listings.filter(({ state }) => state === "listed").map(({ path }) => path);
  expect(new Set(answering)).toEqual(new Set(listed));
  expect(Object.values(site).filter(({ name }) => name === "Sample Mill")).toMatchObject([{ city: "Bern" }]);
  expect(desk.logged).toEqual([]);
});

test("an older format's leftovers are merged where that is sure, and a removed firm's double leaves the site", async () => {
  const desk = await startMailDesk();
  await importing(
    desk,
    "name,city,email,person",
    "Gone,,,",
    "Back,Chur,,",
    "Bea Private,Thun,bea@home.example,Bea Private",
  );
  await desk.person("profile_publish", { id: await idOf(desk, "back") });
  await desk.call("profile_remove", { id: await idOf(desk, "gone") });
  const double = await pathOf(desk, await idOf(desk, "back"));
  await desk.sql("update organisations set name = 'Gone' where name = 'Back'");
  await desk.sql("update listings set page = json_set(page, '$.name', 'Gone')");
  const leftovers = [
    ["Bea Private", "Bern"],
    ["Chain", null],
    ["Chain", "Bern"],
    ["Chain", "Thun"],
  ];
  for (const [n, [name, city]] of leftovers.entries())
    await desk.sql(
      "insert into organisations (owner_id, id, name, city) values ('main', ?, ?, ?)",
      `org_00000000000${n}`,
      name,
      city,
    );
  await desk.sql("update organisations set version = 0, upgrade_at = 0");
  await desk.sql("delete from organisation_keys");
  await desk.advance();

  expect(await exported(desk)).toMatchObject([
    { name: "Gone", city: "Chur", removed: "yes" },
    { name: "Bea Private", city: "Thun", email: "bea@home.example" },
    ...Array(3).fill({ name: "Chain" }),
  ]);
  expect(await desk.list("organisation_duplicates")).not.toEqual([]);
  expect(await profilesDue(desk)).toEqual({});
  expect((await desk.visit(double)).status).toBe(404);
});
