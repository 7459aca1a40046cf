import { join } from "node:path";
import type { Config } from "../core/base/ports.ts";
import { rehearse } from "./rehearsal/rehearse.ts";
import type { Handler } from "./runtime.ts";
import { serveSample } from "./sample/sample.ts";
import { type ChatServices, startChatServices } from "./services/chat.ts";
import { type CorpusServices, startCorpusServices } from "./services/corpus.ts";
import { type EditorialServices, startEditorialServices } from "./services/editorial.ts";
import { type MailServices, startMailServices } from "./services/mail.ts";
import { type SiteServices, startSiteServices } from "./services/site.ts";
import { startTransferServices, type TransferServices } from "./services/transfer.ts";
import { startWatchServices, type WatchServices } from "./services/watch.ts";
import { type AccessStandIn, accessStandIn } from "./stand-ins/access.ts";
import type { Answerer } from "./stand-ins/anthropic/answerer.ts";
import { type AnthropicStandIn, anthropicStandIn } from "./stand-ins/anthropic/stand-in.ts";
import { type NtfyStandIn, ntfyStandIn } from "./stand-ins/ntfy.ts";
import { type PagesStandIn, pagesStandIn } from "./stand-ins/pages/stand-in.ts";
import { type WebStandIn, webStandIn } from "./stand-ins/web.ts";

/** The one person of a local stack. */
export const LOCAL_ADMIN = "operator@nightdesk.example";
export const AUDIENCES = { cockpit: "local-cockpit", api: "local-api" };

export interface OutsideOptions {
  dir: string;
  now(): Date;
  /** With a key the model is Claude, reached through `internet`. Without one this is a rehearsal. */
  anthropicKey?: string;
  answer?: Answerer;
  /** Whether `answer` hands each request on to somebody, and so is not the rehearsal's rules. */
  relayed?: boolean;
  /** Called when somebody has answered all of a relayed batch. */
  onBatchAnswered?: () => void;
  /** Where requests go that no stand-in takes. Without it they fail. */
  internet?: Handler;
}

/** All that lies outside the Worker. */
export interface Outside {
  model: AnthropicStandIn;
  pages: PagesStandIn;
  access: AccessStandIn;
  ntfy: NtfyStandIn;
  web: WebStandIn;
  corpus: CorpusServices;
  editorial: EditorialServices;
  mail: MailServices;
  watch: WatchServices;
  chat: ChatServices;
  transfer: TransferServices;
  site: SiteServices;
  /** The variables and secrets that fit these stand-ins. */
  config: Config;
  fetch: Handler;
  close(): Promise<void>;
}

export async function startOutside({
  dir,
  now,
  anthropicKey,
  answer = rehearse,
  relayed,
  onBatchAnswered,
  internet,
}: OutsideOptions): Promise<Outside> {
  const config = {
    ADMIN_EMAIL: LOCAL_ADMIN,
    ACCESS_TEAM: "nightdesk-local",
    ACCESS_COCKPIT_AUD: AUDIENCES.cockpit,
    ACCESS_API_AUD: AUDIENCES.api,
    ANTHROPIC_API_KEY: anthropicKey ?? "rehearsal-key",
    CLOUDFLARE_ACCOUNT_ID: "1".repeat(32),
    PAGES_API_TOKEN: "local-pages-token",
    REHEARSAL: anthropicKey ? "" : relayed ? "relay" : "true",
  };
  const model = anthropicStandIn({
    apiKey: config.ANTHROPIC_API_KEY,
    answer,
    now,
    onBatchAnswered: relayed ? onBatchAnswered : undefined,
  });
  const pages = pagesStandIn({
    apiToken: config.PAGES_API_TOKEN,
    accountId: config.CLOUDFLARE_ACCOUNT_ID,
    dir: join(dir, "pages"),
    now,
  });
  const access = await accessStandIn({ team: config.ACCESS_TEAM });
  const ntfy = ntfyStandIn();
  const web = webStandIn();
  serveSample(web);
  const options = { now, rehearsal: !anthropicKey };
  const areas = {
    corpus: startCorpusServices(options),
    editorial: startEditorialServices(options),
    mail: await startMailServices(options),
    watch: startWatchServices(options),
    chat: startChatServices(options),
    transfer: startTransferServices(),
    site: startSiteServices(options),
  };
  const services = Object.values(areas);

  const hosts = new Map<string, { fetch: Handler } | undefined>([
    ["api.anthropic.com", anthropicKey ? undefined : model],
    [
      "api.cloudflare.com",
      { fetch: (request) => (request.url.endsWith("/graphql") ? areas.watch.webAnalytics : pages).fetch(request) },
    ],
    ["ntfy.sh", ntfy],
    [access.host, access],
    ...services.flatMap((area) => Object.entries(area.hosts)),
  ]);

  function fetch(request: Request): Promise<Response> {
    const { hostname } = new URL(request.url);
    const standIn = hosts.get(hostname) ?? (web.has(hostname) ? web : undefined);
    if (standIn) return standIn.fetch(request);
    // The publisher looks for a release on the owner's own domain, which out there would serve the real site.
    const release = /^Nightdesk \(release (.+)\)$/.exec(request.headers.get("user-agent") ?? "")?.[1];
    const project = release ? pages.projectDeployedWith(release) : undefined;
    if (project) return pages.serve(project, request);
    return (internet ?? web.fetch)(request);
  }

  return {
    model,
    pages,
    access,
    ntfy,
    web,
    ...areas,
    fetch,
    config: Object.assign(config, ...services.map((area) => area.config)),
    async close() {
      for (const area of services) await area.close?.();
    },
  };
}
