import type { Account } from "./account.ts";
import type { WranglerFile } from "./wrangler-file.ts";

export type Wrangler = (...args: string[]) => Promise<void>;

/** Something that the account must hold before the Worker can be deployed. */
interface Resource {
  label: string;
  exists(account: Account): Promise<unknown>;
  create(wrangler: Wrangler, account: Account): Promise<void>;
}

const within = (jurisdiction?: string) => (jurisdiction ? ["--jurisdiction", jurisdiction] : []);

function database({ database_name: name, jurisdiction }: WranglerFile["d1_databases"][number]): Resource {
  return {
    label: `D1 database ${name}`,
    exists: (account) => account.find(`/accounts/${account.id}/d1/database/${name}`),
    create: (wrangler) => wrangler("d1", "create", name, ...within(jurisdiction)),
  };
}

function bucket({ bucket_name: name, jurisdiction }: WranglerFile["r2_buckets"][number]): Resource {
  return {
    label: `R2 bucket ${name}`,
    exists: (account) =>
      account.find(
        `/accounts/${account.id}/r2/buckets/${name}`,
        jurisdiction ? { "cf-r2-jurisdiction": jurisdiction } : {},
      ),
    create: (wrangler) => wrangler("r2", "bucket", "create", name, ...within(jurisdiction)),
  };
}

function queue(name: string): Resource {
  return {
    label: `Queue ${name}`,
    exists: async (account) =>
      (await account.find<{ queue_name: string }[]>(`/accounts/${account.id}/queues?name=${name}`))?.some(
        ({ queue_name }) => queue_name === name,
      ),
    create: (wrangler) => wrangler("queues", "create", name),
  };
}

// By the API, since Wrangler may make a Worker of a new Pages project.
function pagesProject(name: string): Resource {
  return {
    label: `Pages project ${name}`,
    exists: (account) => account.find(`/accounts/${account.id}/pages/projects/${name}`),
    create: (_, account) =>
      account.create(`/accounts/${account.id}/pages/projects`, { name, production_branch: "main" }),
  };
}

/** All that wrangler.toml names, and the owner's Pages project. */
export function resourcesOf({ d1_databases, r2_buckets, queues }: WranglerFile, project: string): Resource[] {
  const queueNames = new Set([
    ...[...queues.producers, ...queues.consumers].map((one) => one.queue),
    ...queues.consumers.flatMap(({ dead_letter_queue }) => dead_letter_queue ?? []),
  ]);
  return [
    ...d1_databases.map(database),
    ...r2_buckets.map(bucket),
    ...[...queueNames].map(queue),
    pagesProject(project),
  ];
}
