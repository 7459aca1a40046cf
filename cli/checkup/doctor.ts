import { MINUTE } from "../../core/base/time.ts";
import { NAMES, requiredNames } from "../../core/checkup/environment.ts";
import type { showCheckup } from "../../core/checkup/facts.ts";
import { TICK_OVERDUE_MS } from "../../core/governance/owners.ts";
import type { showStatus } from "../../core/runs/operations/status.ts";
import { migrationNames } from "../../local/migrate.ts";
import type { Client, ResultOf } from "../client.ts";
import { bindingsOf, readWranglerFile } from "../deploy/wrangler-file.ts";
import { CommandError } from "../output.ts";
import { root } from "../toolchain.js";
import { type Check, judged, skipped } from "./check.ts";
import { doorChecks, type Visit } from "./doors.ts";
import { mailRecordChecks, type ResolveTxt } from "./mail-records.ts";

type Facts = ResultOf<typeof showCheckup>;

/** How the deployment looks from outside. A local stack has no outside. */
interface OutsideView {
  visit: Visit;
  resolveTxt: ResolveTxt;
  dkimSelector?: string;
}

const REDEPLOY = "Run: nightdesk deploy";

async function configuration({ present, needs, faults }: Facts): Promise<Check[]> {
  const lacking = (names: string[]) => names.filter((name) => !present.includes(name));
  const bindings = [...bindingsOf(await readWranglerFile(root)), ...requiredNames("variable")];
  const unused = lacking(NAMES);
  const secretFaults = [
    ...lacking(requiredNames("secret")).map((name) => `${name} is missing. ${REDEPLOY}`),
    ...needs,
    faults.pages && `${faults.pages}. Check CLOUDFLARE_ACCOUNT_ID, and that PAGES_API_TOKEN may edit Pages.`,
    faults.mail,
  ];
  const bindingFaults = [
    lacking(bindings).length > 0 && `The Worker lacks ${lacking(bindings).join(", ")}. Mend wrangler.toml. ${REDEPLOY}`,
    faults.bucket && `The bucket cannot be read (${faults.bucket}). ${REDEPLOY}`,
  ];
  return [
    judged(
      "secrets",
      secretFaults,
      `All that this site needs is set, and Pages takes its token.${unused.length > 0 ? ` Not in use: ${unused.join(", ")}.` : ""}`,
    ),
    judged("bindings", bindingFaults, `All ${bindings.length} bindings and variables are there.`),
  ];
}

async function migrations({ migrations: applied }: Facts): Promise<Check> {
  const known = await migrationNames();
  const [missing, newer] = [
    known.filter((name) => !applied.includes(name)),
    applied.filter((name) => !known.includes(name)),
  ];
  const faults = [
    missing.length > 0 && `The database lacks ${missing.join(", ")}. ${REDEPLOY}`,
    newer.length > 0 &&
      `The database has ${newer.join(", ")}, which this copy does not know. Upgrade the package here.`,
  ];
  return judged("migrations", faults, `All ${known.length} are applied.`);
}

function tick({ lastTickAt }: ResultOf<typeof showStatus>, now: Date): Check {
  const age = lastTickAt ? now.getTime() - Date.parse(lastTickAt) : Infinity;
  const cause = lastTickAt
    ? `The last tick was ${Math.round(age / MINUTE)} minutes ago.`
    : "There has been no tick yet.";
  const cure = "A new Cron Trigger can take 15 minutes. After that, look at the Worker's triggers and log.";
  return judged("tick", [age > TICK_OVERDUE_MS && `${cause} ${cure}`], `The last was at ${lastTickAt}.`);
}

function models({ models: used }: Facts): Check {
  const faults = used.flatMap(({ id, priced, fault }) => [
    !priced && `${id} has no price. Add it under prices in the settings.`,
    fault && `Anthropic does not offer ${id} to this key (${fault}). Check the id and ANTHROPIC_API_KEY.`,
  ]);
  return judged("models", faults, `${used.map(({ id }) => id).join(", ")} are on offer, and each has a price.`);
}

async function* mail({ senders }: Facts, outside: OutsideView | undefined): AsyncGenerator<Check> {
  if (!outside) return yield skipped("mail records", "No mail leaves this machine.");
  if (senders.length === 0) return yield skipped("mail records", "Mail is off. docs/mail.md says how to turn it on.");
  for (const sender of senders) yield* await mailRecordChecks(outside.resolveTxt, sender, outside.dkimSelector);
}

/** Looks a deployment over. It changes nothing, spends nothing and works while the site is paused. */
export async function* doctor(client: Client, now: Date, outside?: OutsideView): AsyncGenerator<Check> {
  yield* outside ? await doorChecks(outside.visit) : [skipped("access", "Whoever is at this machine is signed in.")];
  try {
    const facts = await client.call<Facts>("checkup_show");
    yield* await configuration(facts);
    yield await migrations(facts);
    yield tick(await client.call("status_show"), now);
    yield models(facts);
    const noImage =
      facts.faults.image && `${facts.faults.image}. With Docker running, and without --no-image: nightdesk deploy`;
    yield judged("image", [noImage], `Sandboxes start from ${facts.image}.`);
    yield* mail(facts, outside);
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    const outdated =
      ["INTERNAL", "NOT_FOUND"].includes(error.code) && `A migration or binding may be missing. ${REDEPLOY}`;
    yield judged("api", [error.message, outdated], "");
  }
}
