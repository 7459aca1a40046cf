import { afterAll, beforeAll, expect, test } from "vitest";
import { roleFor } from "../core/base/operation.ts";
import { partsOf } from "../core/base/parts.ts";
import { jsonSchemaOf } from "../core/base/shapes.ts";
import { ROLES } from "../d1/schema/governance.ts";
import { LOCAL_ADMIN } from "../local/outside.ts";
import { areas } from "../workers/areas.ts";
import { callAs, request } from "./support/callers.ts";
import { openTestDesk, type TestDesk } from "./support/desk.ts";
import { holdSession, playbook, runCalls } from "./support/sessions.ts";

const operations = partsOf(areas, "operations");
const callableBy = (caller: string) =>
  [...operations, ...partsOf(areas, "tools")].filter(({ callers }) => callers.includes(caller as "agent"));
const OTHER_ADMIN = "admin@other.example";

/** The least input that a schema accepts, with `id` in every field that names something. */
function inputFor(schema: any, id: string, name = ""): unknown {
  if (schema.enum) return schema.enum[0];
  if (schema.anyOf) return inputFor(schema.anyOf[0], id, name);
  if (schema.type === "array")
    return schema.minItems || /^(ids|sources)$/.test(name) ? [inputFor(schema.items, id, "id")] : [];
  if (schema.type === "integer" || schema.type === "number") return 1;
  if (schema.type === "boolean") return false;
  if (schema.type !== "object") return NAMES_SOMETHING.test(name) ? id : "a sample text";
  const wanted = Object.keys(schema.properties ?? {}).filter(
    (field) => schema.required?.includes(field) || NAMES_SOMETHING.test(field),
  );
  return Object.fromEntries(wanted.map((field) => [field, inputFor(schema.properties[field], id, field)]));
}
const NAMES_SOMETHING = /^(id|path|article|source|contact|thread|run)$|Id$/;

let desk: TestDesk;

async function rowsOf(owner: string) {
  const tables = await desk.sql(
    "select name from sqlite_master where type = 'table' and sql like '%owner_id%' and sql not like '%virtual%'",
  );
  return Object.fromEntries(
    await Promise.all(
      tables.map(async ({ name }) => [name, await desk.sql(`select * from "${name}" where owner_id = ?`, owner)]),
    ),
  );
}

beforeAll(async () => {
  const own = {
    "playbooks/job.md": playbook({ tools: ["learning_add"], limits: { turns: 200, runsPerHour: 100 } }),
    "rules/99-own.md": "Ours alone.",
  };
  desk = await openTestDesk({ sample: true, barePages: true, documents: own });
  await desk.run("content-engine");
  await runCalls(desk, "job", ["learning_add", { text: "A lesson of the first owner." }]);
  for (const role of ROLES) await desk.person("person_set", { identity: `${role}@main.example`, role });
  await desk.call("owner_add", { id: "other" });
  await desk.person("person_set", { identity: OTHER_ADMIN, role: "admin" }, "other");
});
afterAll(() => desk.close());

test("every table has an owner", async () => {
  const ownerless = await desk.sql(
    "select name from sqlite_master where type = 'table' and sql not like '%owner_id%' and sql not like '%virtual%'",
  );
  const virtual = await desk.sql("select name from sqlite_master where sql like '%virtual%'");
  const internal = new RegExp(
    `^(${["_cf_", "sqlite_", "d1_migrations", ...virtual.map(({ name }) => `${name}_`)].join("|")})`,
  );
  expect(ownerless.filter(({ name }) => !internal.test(name))).toEqual([]);
});

test("names are unique, and no tool decides, switches or changes a document", () => {
  expect(new Set(operations.map(({ name }) => name)).size).toBe(operations.length);
  const powers = callableBy("agent").filter(
    ({ name, personAt, reads }) =>
      personAt ||
      (!reads &&
        /^(approval|switch|document|person|owner|release|backup|target|erasure|mail|thread|suppression)_|_(erase|secret)$/.test(
          name,
        )),
  );
  expect(powers).toEqual([]);
});

test("every operation refuses the anonymous, and anybody without a role at that owner", async () => {
  for (const { name } of operations) {
    expect([name, (await request(desk, "POST", `/api/${name}`)).status]).toEqual([name, 401]);
    for (const door of ["person", "token"] as const)
      expect([name, (await callAs(desk, OTHER_ADMIN, door, name)).status]).toEqual([name, 403]);
  }
});

test("every operation refuses each role below its own, and an agent's own tools refuse every operator", async () => {
  for (const operation of operations) {
    const tooLow = operation.callers.includes("operator") ? ROLES.slice(0, ROLES.indexOf(roleFor(operation))) : ROLES;
    for (const role of tooLow) {
      const { code } = await callAs(desk, `${role}@main.example`, "person", operation.name);
      expect([operation.name, role, code]).toEqual([operation.name, role, "FORBIDDEN"]);
    }
  }
  expect(callableBy("operator").filter((operation) => !operation.reads && roleFor(operation) === "viewer")).toEqual([]);
  expect((await callAs(desk, "viewer@main.example", "person", "run_list")).code).toBe("OK");
});

test("an agent is refused every operation that is not an agent's, even if its grant named it, and every tool not on its list", async () => {
  const session = await holdSession(desk, "job");
  const refusedOf = async (names: string[]) => {
    for (const name of names)
      expect([name, (await session.send(`/tools/${name}`, { input: {} })).text]).toEqual([
        name,
        expect.stringContaining("FORBIDDEN"),
      ]);
  };
  await refusedOf(
    callableBy("agent")
      .map(({ name }) => name)
      .filter((name) => name !== "learning_add" && name !== "finish"),
  );
  await desk.sql(
    "update runs set grant = json_set(grant, '$.tools', json(?)) where id = ?",
    JSON.stringify(operations.map(({ name }) => name)),
    session.id,
  );
  const open = new Set(callableBy("agent").map(({ name }) => name));
  await refusedOf(operations.map(({ name }) => name).filter((name) => !open.has(name)));
  session.release();
  await desk.drain();
});

test("with another owner's ids no operation shows or changes anything of theirs", async () => {
  const before = await rowsOf("main");
  const theirs = new Set(
    Object.values(await rowsOf("other"))
      .flat()
      .map(({ id }: any) => id),
  );
  const oneOfEach = Object.values(before).flatMap(
    (rows: any) => rows.findLast(({ id }) => typeof id === "string" && !theirs.has(id))?.id ?? [],
  );
  const ids = [...oneOfEach, "rules/99-own.md"];
  expect(ids.length).toBeGreaterThan(8);

  let named = 0;
  for (const { name, input } of callableBy("operator")) {
    const schema = jsonSchemaOf(input, "input");
    const names = Object.keys(schema.properties ?? {}).some((field) => NAMES_SOMETHING.test(field));
    const kinds =
      name.startsWith("trash_") && names ? partsOf(areas, "trashables").map(({ kind }) => ({ kind })) : [{}];
    for (const id of names ? ids : [""]) {
      for (const kind of kinds) {
        const { status, code, text } = await callAs(
          desk,
          OTHER_ADMIN,
          "person",
          name,
          { ...(inputFor(schema, id) as object), ...kind },
          "other",
        );
        expect([name, status]).not.toEqual([name, 500]);
        expect([name, text]).not.toEqual([
          name,
          expect.stringMatching(/Sampleton|sample-news|first owner|Ours alone|main\.example/),
        ]);
        if (names && !text.includes('"items":[]')) expect([name, id, code]).not.toEqual([name, id, "OK"]);
        if (code === "NOT_FOUND") named++;
      }
    }
  }
  expect(named).toBeGreaterThan(100);
  expect(await rowsOf("main")).toEqual(before);
});

test("a token gets a link for whatever needs a person, and only the deployment's admin adds owners", async () => {
  const [{ id }] = await desk.list("approval_list");
  const decided = await callAs(desk, LOCAL_ADMIN, "token", "approval_decide", { id, decision: "approve" });
  expect(decided).toMatchObject({
    code: "NEEDS_PERSON",
    text: expect.stringContaining(`/cockpit/main/approvals/${id}`),
  });
  expect(
    (await callAs(desk, LOCAL_ADMIN, "token", "person_set", { identity: "x@main.example", role: "admin" })).code,
  ).toBe("NEEDS_PERSON");
  expect((await callAs(desk, LOCAL_ADMIN, "token", "switch_on", {}, "other")).code).toBe("NEEDS_PERSON");
  expect((await callAs(desk, OTHER_ADMIN, "token", "owner_add", { id: "third" })).code).toBe("FORBIDDEN");
  await expect(desk.call("owner_add", { id: "third", project: "nightdesk-main" })).rejects.toMatchObject({
    code: "EXISTS",
  });
});

test("the OpenAPI description has every operator's operation and no agent's", async () => {
  const { paths } = (await (await fetch(`${desk.stack.url}/api/openapi.json`)).json()) as any;
  expect(Object.keys(paths)).toEqual([...callableBy("operator").map(({ name }) => `/api/${name}`), "/api/uploads"]);
  expect(
    paths["/api/run_list"].post.responses[200].content["application/json"].schema.properties.items.items.properties,
  ).toMatchObject({
    at: { format: "date-time" },
    cost: { type: "number" },
  });
});

test("the audit log names each actor, records refusals, and cannot be changed", async () => {
  const entries = await desk.sql(
    "select distinct substr(actor, 1, instr(actor, ':')) as actor, result from audit where owner_id = 'main'",
  );
  expect(entries).toEqual(
    expect.arrayContaining([
      { actor: "agent:", result: "FORBIDDEN" },
      { actor: "person:", result: "OK" },
      { actor: "token:", result: "NEEDS_PERSON" },
    ]),
  );
  expect(JSON.stringify(await desk.sql("select * from audit"))).not.toContain("@");
  await expect(desk.sql("delete from audit")).rejects.toThrow("append-only");
  await expect(desk.sql("update audit set actor = 'system'")).rejects.toThrow("append-only");
});
