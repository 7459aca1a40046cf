import { type PlausibleStandIn, plausibleStandIn } from "../stand-ins/plausible.ts";
import { GOOGLE_HOSTS, type SearchConsoleStandIn, searchConsoleStandIn } from "../stand-ins/search-console.ts";
import { type WebAnalyticsStandIn, webAnalyticsStandIn } from "../stand-ins/web-analytics.ts";
import type { Services, ServicesOptions } from "./services.ts";

export const PLAUSIBLE_KEY = "local-plausible-key";
export const WEB_ANALYTICS_TOKEN = "local-web-analytics-token";
const HEARTBEAT_URL = "https://heartbeat.example/ping/local";

export interface WatchServices extends Services {
  plausible: PlausibleStandIn;
  webAnalytics: WebAnalyticsStandIn;
  searchConsole: SearchConsoleStandIn;
  /** When the heartbeat came. */
  beats: Date[];
}

/** No owner has a traffic account unless a test gives it one, since a local site has no visitors to count. */
export function startWatchServices({ now }: ServicesOptions): WatchServices {
  const plausible = plausibleStandIn({ apiKey: PLAUSIBLE_KEY });
  const searchConsole = searchConsoleStandIn({ now });
  const beats: Date[] = [];
  async function beat({ url }: Request): Promise<Response> {
    if (url !== HEARTBEAT_URL) return new Response("not found", { status: 404 });
    beats.push(now());
    return new Response("OK");
  }
  return {
    plausible,
    webAnalytics: webAnalyticsStandIn({ apiToken: WEB_ANALYTICS_TOKEN }),
    searchConsole,
    beats,
    hosts: {
      "plausible.io": plausible,
      [new URL(HEARTBEAT_URL).host]: { fetch: beat },
      ...Object.fromEntries(GOOGLE_HOSTS.map((host) => [host, searchConsole])),
    },
    config: { HEARTBEAT_URL },
  };
}
