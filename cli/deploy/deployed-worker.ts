import { CommandError } from "../output.ts";
import type { Account } from "./account.ts";

/** A variable, secret or binding of the deployed Worker. Only a variable shows its `text`. */
interface Binding {
  name: string;
  type: string;
  text?: string;
}

/** Undefined before the first deployment. */
export async function deployedBindings(account: Account, worker: string): Promise<Binding[] | undefined> {
  const settings = await account.find<{ bindings: Binding[] }>(
    `/accounts/${account.id}/workers/scripts/${worker}/settings`,
  );
  if (settings?.bindings.some(({ name, type }) => name === "REHEARSAL" && type === "secret_text"))
    throw new CommandError(
      "A rehearsal cannot be deployed. Run: npx wrangler secret delete REHEARSAL",
      "INVALID_CONFIG",
    );
  return settings?.bindings;
}

async function zoneOf(account: Account, name: string): Promise<string | undefined> {
  if (!name.includes(".")) return undefined;
  const [zone] = (await account.find<{ id: string }[]>(`/zones?name=${name}&account.id=${account.id}`)) ?? [];
  return zone?.id ?? zoneOf(account, name.slice(name.indexOf(".") + 1));
}

/** Away from a terminal, Wrangler replaces a Worker of the same name and a host's DNS records without asking. */
export async function refuseTakeover(account: Account, url: string, deployed: Binding[] | undefined): Promise<void> {
  const taken = (what: string) =>
    new CommandError(`${what}, or give --take-over to replace it. Nothing was changed.`, "IN_USE");
  const before = deployed?.find(({ name }) => name === "PUBLIC_URL")?.text;
  if (before === url) return;
  if (deployed)
    throw taken(`This account has a Worker of that name, for ${before ?? "something else"}. Use another account`);
  const { hostname } = new URL(url);
  const zone = await zoneOf(account, hostname);
  if (!zone)
    throw new CommandError(
      `${hostname} is in no zone of this account. Add its domain to Cloudflare.`,
      "INVALID_CONFIG",
    );
  const records = await account.find<{ type: string }[]>(`/zones/${zone}/dns_records?name=${hostname}`);
  if (records?.some(({ type }) => ["A", "AAAA", "CNAME"].includes(type)))
    throw taken(`${hostname} has a DNS record already. Choose another PUBLIC_URL`);
}
