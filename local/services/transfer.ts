import { buildHostsStandIn, type HostedBuild } from "../stand-ins/build-hosts.ts";
import { type GitHubStandIn, gitHubStandIn } from "../stand-ins/github.ts";
import type { Services } from "./services.ts";

export interface TransferServices extends Services {
  github: GitHubStandIn;
  builds: HostedBuild[];
}

export function startTransferServices(): TransferServices {
  const config = {
    GITHUB_TOKEN: "local-github-token",
    VERCEL_TOKEN: "local-vercel-token",
    NETLIFY_TOKEN: "local-netlify-token",
  };
  const github = gitHubStandIn({ token: config.GITHUB_TOKEN });
  const { builds, vercel, netlify, netlifyLogs } = buildHostsStandIn({
    vercel: config.VERCEL_TOKEN,
    netlify: config.NETLIFY_TOKEN,
  });
  const hosts = {
    "api.github.com": github,
    "api.vercel.com": { fetch: vercel },
    "api.netlify.com": { fetch: netlify },
    "socketeer.services.netlify.com": { fetch: netlifyLogs },
  };
  return { github, builds, hosts, config };
}
