import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { SETTINGS_PATH, storedSettings } from "../../core/base/settings/settings.ts";
import { type Name, requiredNames, unmetNeeds } from "../../core/checkup/environment.ts";
import type { listApprovals } from "../../core/governance/approvals/operations.ts";
import { CONFIG_FILE, CONFIG_MODULE, configIn } from "../../local/project-config.ts";
import { FIRST_OWNER } from "../../local/stack.ts";
import type { Client, GlobalOptions, ResultOf } from "../client.ts";
import { CommandError } from "../output.ts";
import { checkedProject, type ProjectFile } from "../project.ts";
import type { Ask } from "../questions.ts";
import { runProgram } from "../run-program.ts";
import { root } from "../toolchain.js";
import { offerToSite } from "../upgrade/stored.ts";
import { Account } from "./account.ts";
import { deployedBindings, refuseTakeover } from "./deployed-worker.ts";
import { deployDocuments } from "./documents.ts";
import { IMAGE_FOLDER, stageImage } from "./image.ts";
import { resourcesOf, type Wrangler } from "./resources.ts";
import { gatherSecrets, withSecretsFile } from "./secrets.ts";
import { completeVariables, emptyVariables } from "./variables.ts";
import { readWranglerFile, refuseOutdated, saveVariables, type WranglerFile } from "./wrangler-file.ts";

export interface DeployOptions extends GlobalOptions {
  /** False leaves the container image as it is deployed. */
  image: boolean;
  takeOver?: boolean;
  /** Secrets to set or replace. An optional one is never taken unasked: a shell's GITHUB_TOKEN is not meant for the Worker. */
  secret?: Name[];
}

interface Step {
  step: string;
  result: string;
}

/** All that a deployment takes from outside its folder. */
interface Surroundings {
  dir: string;
  env: NodeJS.ProcessEnv;
  ask: Ask;
  connect(options: GlobalOptions): Promise<Client>;
}

const WRANGLER = [process.execPath, "--no-warnings", fileURLToPath(import.meta.resolve("wrangler"))];

function wranglerIn({ dir, env }: Surroundings, account?: string): Wrangler {
  // An environment of wrangler.toml would be deployed without the checks that its top level has passed.
  const options = { cwd: dir, env: { ...env, CLOUDFLARE_ACCOUNT_ID: account, CLOUDFLARE_ENV: undefined } };
  return (...args) =>
    runProgram(
      [...WRANGLER, ...args, "--config", "wrangler.toml"],
      options,
      `wrangler ${args[0]} failed. Mend what it reports above, then run deploy again: it goes on from here.`,
    );
}

/** Has Wrangler put the project's extensions into the Worker. */
function withConfig(dir: string): string[] {
  return configIn(dir) ? [`--alias=${CONFIG_MODULE}:./${CONFIG_FILE}`] : [];
}

async function readProject(dir: string, { owner = FIRST_OWNER, secret = [] }: DeployOptions) {
  const file = await readWranglerFile(dir);
  refuseOutdated(file, await readWranglerFile(root));
  const doubled = secret.find((name) => name in file.vars);
  if (doubled)
    throw new CommandError(`${doubled} stands under [vars] in wrangler.toml. Change it there.`, "INVALID_CONFIG");
  return { file, owner, documents: await checkedProject(dir), resources: resourcesOf(file, `nightdesk-${owner}`) };
}

async function prepareImage(dir: string, { containers }: WranglerFile): Promise<void> {
  const contexts = containers.flatMap(({ images }) => Object.values(images).map(({ build_context }) => build_context));
  if (contexts.includes(IMAGE_FOLDER)) await stageImage(dir);
}

/** Checks the token and the Worker's place in the account, and names the secrets to be set. */
async function survey(file: WranglerFile, options: DeployOptions, { env, ask }: Surroundings) {
  const variables = await completeVariables(file, env, ask);
  const account = new Account(variables.CLOUDFLARE_ACCOUNT_ID, env);
  const deployed = await deployedBindings(account, file.name);
  if (!options.takeOver) await refuseTakeover(account, variables.PUBLIC_URL, deployed);
  const present = (deployed ?? []).flatMap(({ name, type }) => (type === "secret_text" ? [name] : []));
  return { variables, account, present, lacking: secretsToSet(options, present) };
}

function secretsToSet({ secret = [] }: DeployOptions, present: string[] = []): Name[] {
  return [...new Set([...requiredNames("secret").filter((name) => !present.includes(name)), ...secret])];
}

/** What the folder's settings need and the Worker will not have. It holds no deployment up, since all else works without it. */
function* stillNeeded(file: WranglerFile, documents: ProjectFile[], secrets: string[]): Generator<Step> {
  const settings = storedSettings("", documents.find(({ path }) => path === SETTINGS_PATH)?.body ?? "");
  const present = [...secrets, ...Object.keys(file.vars).filter((name) => file.vars[name])];
  for (const { name, message } of unmetNeeds({ settings, present })) yield { step: `Secret ${name}`, result: message };
}

/** Says what `deploy` would do, and bundles the Worker. It changes nothing at Cloudflare, and without a token asks it nothing. */
export async function* dryRun(options: DeployOptions, around: Surroundings): AsyncGenerator<Step> {
  const { file, documents, resources } = await readProject(around.dir, options);
  const empty = emptyVariables(file).filter((name) => !around.env[name]);
  const known = empty.length === 0 && around.env.CLOUDFLARE_API_TOKEN ? await survey(file, options, around) : undefined;
  for (const name of empty) yield { step: `Variable ${name}`, result: "would be asked for" };
  for (const name of known?.lacking ?? secretsToSet(options))
    yield { step: `Secret ${name}`, result: known ? "would be set" : "would be set if missing" };
  if (known) yield* stillNeeded(file, documents, [...known.present, ...known.lacking]);
  for (const resource of resources) {
    const result = !known
      ? "would be created if missing"
      : (await resource.exists(known.account))
        ? "exists"
        : "would be created";
    yield { step: resource.label, result };
  }
  if (options.image) await prepareImage(around.dir, file);
  await wranglerIn(around)(
    "deploy",
    "--dry-run",
    "--containers-rollout=none",
    "--outdir",
    ".wrangler/dry-run",
    ...withConfig(around.dir),
  );
  yield { step: `Worker ${file.name}`, result: "bundles, and would be deployed after the migrations" };
  yield { step: "Documents", result: `${documents.length} are valid, and would be pushed` };
}

/** Brings the account in step with the project. Each step looks at what is there, so a second call goes on where the first failed. */
export async function* deploy(options: DeployOptions, around: Surroundings): AsyncGenerator<Step> {
  const { dir, env, ask } = around;
  const { file, owner, documents, resources } = await readProject(dir, options);
  const { variables, account, present, lacking } = await survey(file, options, around);
  if (emptyVariables(file).length > 0) await saveVariables(dir, variables);
  const { PUBLIC_URL: url } = variables;
  const { host } = new URL(url);
  const secrets = await gatherSecrets(lacking, env, ask, resolve(dir, options.state, host, "signing-key"));
  const wrangler = wranglerIn(around, account.id);

  for (const resource of resources) {
    const exists = await resource.exists(account);
    if (!exists) await resource.create(wrangler, account);
    yield { step: resource.label, result: exists ? "exists" : "created" };
  }
  if (options.image) await prepareImage(dir, file);
  for (const { binding, database_name } of file.d1_databases) {
    await wrangler("d1", "migrations", "apply", binding, "--remote");
    yield { step: `Migrations of ${database_name}`, result: "applied" };
  }

  const address = "routes" in file || "route" in file ? [] : [`--domain=${host}`];
  const rollout = options.image ? [] : ["--containers-rollout=none"];
  await withSecretsFile(secrets, (secretsFile) =>
    wrangler("deploy", ...address, ...rollout, ...withConfig(dir), "--secrets-file", secretsFile),
  );
  for (const name of lacking) yield { step: `Secret ${name}`, result: "set" };
  yield* stillNeeded(file, documents, [...present, ...lacking]);
  yield { step: `Worker ${file.name}`, result: `deployed at ${url}` };

  const client = await around.connect({ ...options, owner, server: url });
  const pushed = await deployDocuments(client, dir, documents).catch((error: unknown) => {
    if (!(error instanceof CommandError && error.code === "UNAUTHENTICATED")) throw error;
    const signIn = `cloudflared access login ${url}/api\n  export NIGHTDESK_ACCESS_TOKEN=$(cloudflared access token -app ${url}/api)`;
    throw new CommandError(
      `The Worker is deployed, but Access did not let the documents in. Run deploy again after:\n  ${signIn}`,
      error.code,
    );
  });
  const synced = [...pushed, ...(await offerToSite(client))];
  for (const { path, result, link } of synced) yield { step: path, result: link ? `${result}: ${link}` : result };
  yield { step: "Documents", result: "pushed" };
  const [start] = (await client.call<ResultOf<typeof listApprovals>>("approval_list", { kind: "start" })).items;
  if (start)
    yield { step: `Site ${owner}`, result: `paused until you start it: ${url}/cockpit/${owner}/approvals/${start.id}` };
}
