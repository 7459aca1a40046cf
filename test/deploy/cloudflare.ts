import { randomUUID } from "node:crypto";
import { DatabaseSync } from "node:sqlite";
import { Hono } from "hono";
import { listen } from "../../local/edge.ts";
import { failure, success } from "../../local/stand-ins/pages/protocol.ts";

export const ACCOUNT = "a".repeat(32);
export const TOKEN = "sample-deploy-token";
const VERSION = "00000000-0000-4000-8000-000000000001";

/** The part of Cloudflare's API that a deployment uses. A route that it lacks is answered with 400 and recorded. */
export async function startCloudflare() {
  const state = {
    databases: new Map<string, { uuid: string; name: string; sql: DatabaseSync }>(),
    buckets: new Set<string>(),
    queues: new Map<string, { queue_id: string; queue_name: string; consumers: any[]; producers: any[] }>(),
    projects: new Map<string, any>(),
    dns: [] as { name: string; type: string }[],
    worker: undefined as any,
    script: "",
    subdomain: { enabled: true, previews_enabled: true },
    domains: [] as string[],
    crons: [] as string[],
    /** Every request that is no GET. */
    changes: [] as string[],
    unknown: [] as string[],
    /** A request whose method and path match is refused, as for a token without that permission. */
    forbidden: undefined as RegExp | undefined,
  };
  const database = (key: string) =>
    [...state.databases.values()].find(({ uuid, name }) => key === uuid || key === name);
  const queue = (id: string) => [...state.queues.values()].find(({ queue_id }) => queue_id === id);
  const list = (items: unknown[]) =>
    success(items, { result_info: { page: 1, per_page: 100, count: items.length, total_count: items.length } });
  const exists = () => failure(409, 10004, "It exists already.");

  function bindingFault(binding: any) {
    if (binding.type === "d1" && !database(binding.database_id)) return "no such database";
    if (binding.type === "r2_bucket" && !state.buckets.has(binding.bucket_name)) return "no such bucket";
    if (binding.type === "queue" && !state.queues.has(binding.queue_name)) return "no such queue";
    if (binding.type === "inherit" && !state.worker?.bindings.some(({ name }) => name === binding.name))
      return "nothing to inherit";
  }

  async function saveConsumer(id: string, body: any) {
    if (body.dead_letter_queue && !state.queues.has(body.dead_letter_queue))
      return failure(400, 11000, "No such queue.");
    const consumer = { ...body, script: body.script_name, consumer_id: "1" };
    queue(id)!.consumers = [consumer];
    return success(consumer);
  }

  const account = new Hono()
    .post("/d1/database", async (c) => {
      const { name } = await c.req.json();
      if (state.databases.has(name)) return exists();
      state.databases.set(name, { name, uuid: randomUUID(), sql: new DatabaseSync(":memory:") });
      return success(database(name));
    })
    .get("/d1/database", () => list([...state.databases.values()]))
    .get("/d1/database/:key", (c) => {
      const found = database(c.req.param("key"));
      return found ? success(found) : failure(404, 7404, "The database could not be found.");
    })
    .post("/d1/database/:key/query", async (c) => {
      const { sql } = await c.req.json();
      const db = database(c.req.param("key"))!.sql;
      const results = /^\s*select/i.test(sql) ? db.prepare(sql).all() : (db.exec(`begin; ${sql}; commit`) ?? []);
      return success([{ results, success: true, meta: { duration: 0 } }]);
    })
    .post("/r2/buckets", async (c) => {
      const { name } = await c.req.json();
      return state.buckets.has(name) ? exists() : success(state.buckets.add(name) && { name });
    })
    .get("/r2/buckets/:name", (c) =>
      state.buckets.has(c.req.param("name")) ? success(c.req.param()) : failure(404, 10006, "No such bucket."),
    )
    .get("/queues", (c) => {
      const names = c.req.queries("name");
      return list([...state.queues.values()].filter(({ queue_name }) => !names || names.includes(queue_name)));
    })
    .post("/queues", async (c) => {
      const { queue_name } = await c.req.json();
      if (state.queues.has(queue_name)) return exists();
      state.queues.set(queue_name, { queue_name, queue_id: randomUUID(), consumers: [], producers: [] });
      return success(state.queues.get(queue_name));
    })
    .post("/queues/:id/consumers", async (c) =>
      queue(c.req.param("id"))?.consumers.length ? exists() : saveConsumer(c.req.param("id"), await c.req.json()),
    )
    .put("/queues/:id/consumers/1", async (c) => saveConsumer(c.req.param("id"), await c.req.json()))
    .post("/pages/projects", async (c) => {
      const project = await c.req.json();
      return state.projects.has(project.name)
        ? exists()
        : success(state.projects.set(project.name, project) && project);
    })
    .get("/pages/projects/:name", (c) =>
      state.projects.has(c.req.param("name")) ? success(c.req.param()) : failure(404, 8000007, "Project not found."),
    )
    .put("/workers/scripts/nightdesk", async (c) => {
      const form = await c.req.formData();
      const metadata = JSON.parse(form.get("metadata") as string);
      const fault = metadata.bindings.map(bindingFault).find(Boolean);
      if (fault) return failure(400, 10021, fault);
      const given = metadata.bindings.filter(({ type }) => type !== "inherit");
      const secrets = state.worker?.bindings.filter(
        ({ type, name }) => type === "secret_text" && !given.some((one) => one.name === name),
      );
      state.worker = { ...metadata, bindings: [...given, ...(secrets ?? [])] };
      state.script = await (form.get(metadata.main_module) as File).text();
      return success({ id: "nightdesk", tag: "tag", deployment_id: VERSION });
    })
    .use("/workers/:kind/nightdesk/*", async (_, next) =>
      state.worker ? next() : failure(404, 10007, "No such Worker."),
    )
    .get("/workers/services/nightdesk", () =>
      success({
        default_environment: { environment: "production", script: { tag: "tag", last_deployed_from: "wrangler" } },
      }),
    )
    .get("/workers/workers/nightdesk", () => success({ subdomain: state.subdomain }))
    .basePath("/workers/scripts/nightdesk")
    .get("/settings", () =>
      success({
        bindings: state.worker.bindings.map((one) =>
          one.type === "secret_text" ? { ...one, text: undefined } : { id: one.database_id, ...one },
        ),
      }),
    )
    .get("/secrets", () =>
      success(state.worker.bindings.filter(({ type }) => type === "secret_text").map(({ name }) => ({ name }))),
    )
    .get("/deployments", () =>
      success({ deployments: [{ id: "1", versions: [{ version_id: VERSION, percentage: 100 }] }] }),
    )
    .get(`/versions/${VERSION}`, () =>
      success({ id: VERSION, resources: { script_runtime: { containers: state.worker.containers } } }),
    )
    .post("/subdomain", async (c) => success(Object.assign(state.subdomain, await c.req.json())))
    .put("/schedules", async (c) => {
      state.crons = (await c.req.json()).map(({ cron }) => cron);
      return success({});
    })
    .post("/domains/changeset", () => success({ added: [], removed: [], updated: [], conflicting: [] }))
    .put("/domains/records", async (c) => {
      state.domains = (await c.req.json()).origins.map(({ hostname }) => hostname);
      state.dns = state.domains.map((name) => ({ name, type: "AAAA" }));
      return success({});
    });

  const api = new Hono()
    .use(async (c, next) => {
      const request = `${c.req.method} ${c.req.path}`;
      if (c.req.header("authorization") !== `Bearer ${TOKEN}` || state.forbidden?.test(request))
        return failure(403, 9109, "Unauthorized to access requested resource");
      if (c.req.method !== "GET") state.changes.push(request);
      await next();
    })
    .route(`/accounts/${ACCOUNT}`, account)
    .get("/zones", (c) =>
      list(c.req.query("name") === "sample.example" && c.req.query("account.id") === ACCOUNT ? [{ id: "zone" }] : []),
    )
    .get("/zones/zone/dns_records", (c) => list(state.dns.filter(({ name }) => name === c.req.query("name"))))
    .notFound((c) => {
      state.unknown.push(`${c.req.method} ${c.req.path}`);
      return failure(400, 7000, "No route for that URI");
    });

  return Object.assign(state, await listen(0, async (request) => api.fetch(request)));
}
