import type { Context } from "../../../base/context.ts";
import { after, MINUTE, SECOND } from "../../../base/time.ts";
import type { Attempt } from "../../../outbox/effect.ts";
import type { GitDestination } from "../destination.ts";

declare module "../../../base/ports.ts" {
  interface Config {
    /** May write the contents of each owner's repository. */
    GITHUB_TOKEN?: string;
  }
}

const API = "https://api.github.com";
const COMMIT =
  "mutation ($input: CreateCommitOnBranchInput!) { createCommitOnBranch(input: $input) { commit { oid } } }";
/** A head that moves during the call is reported in other words than one that had moved before it. */
const HEAD_MOVED = /is at \w+ but expected/;

export interface FileChanges {
  /** `contents` is base64. */
  additions: { path: string; contents: string }[];
  deletions: { path: string }[];
}

/** GitHub has said no, and so nothing was committed. */
export class GitHubRefused extends Error {
  readonly attempt: Attempt;

  constructor(attempt: Attempt & { reason: string }) {
    super(attempt.reason);
    this.attempt = attempt;
  }
}

function limitEnds({ headers }: Response, now: Date): Date | undefined {
  if (headers.has("retry-after")) return after(now, Number(headers.get("retry-after")) * SECOND);
  if (headers.get("x-ratelimit-remaining") === "0") return new Date(Number(headers.get("x-ratelimit-reset")) * SECOND);
}

/** One branch of one repository. */
export class Branch {
  readonly #ctx: Context;
  readonly #to: GitDestination;

  constructor(ctx: Context, destination: GitDestination) {
    this.#ctx = ctx;
    this.#to = destination;
  }

  #call(path: string, accept: string, body?: object): Promise<Response> {
    return this.#ctx.ports.fetch(API + path, {
      method: body ? "POST" : "GET",
      headers: {
        accept,
        authorization: `Bearer ${this.#ctx.ports.config.GITHUB_TOKEN}`,
        "content-type": "application/json",
        "user-agent": "Nightdesk",
        "x-github-api-version": "2022-11-28",
      },
      body: body && JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.timeout(MINUTE),
    });
  }

  #refusal(response: Response, said: string): Error {
    const reason = `GitHub answered ${response.status}: ${said.slice(0, 300)}`;
    if (response.status >= 500) return new Error(reason);
    const until = limitEnds(response, this.#ctx.now());
    if (until || response.status === 429 || /rate limit/i.test(said))
      return new GitHubRefused({ state: "later", reason, until });
    const cure = `Check that ${this.#to.repository} has the branch ${this.#to.branch}, and that GITHUB_TOKEN may write to it.`;
    return new GitHubRefused({ state: "failed", reason: `${reason} ${cure}` });
  }

  async head(): Promise<string> {
    const { repository, branch } = this.#to;
    const response = await this.#call(`/repos/${repository}/git/ref/heads/${branch}`, "application/vnd.github+json");
    if (!response.ok) throw this.#refusal(response, await response.text());
    return (await response.json<{ object: { sha: string } }>()).object.sha;
  }

  /** A file as it is in a commit; undefined if it is not there. */
  async read(path: string, commit: string): Promise<Buffer | undefined> {
    const address = `/repos/${this.#to.repository}/contents/${path}?ref=${commit}`;
    const response = await this.#call(address, "application/vnd.github.raw+json");
    const bytes = Buffer.from(await response.arrayBuffer());
    if (response.status === 404) return undefined;
    if (!response.ok) throw this.#refusal(response, bytes.toString());
    return bytes;
  }

  /** Commits on top of `head` and gives the commit's id; undefined if the branch has moved on. */
  async commit(head: string, headline: string, fileChanges: FileChanges): Promise<string | undefined> {
    const branch = { repositoryNameWithOwner: this.#to.repository, branchName: this.#to.branch };
    const input = { branch, expectedHeadOid: head, message: { headline }, fileChanges };
    const response = await this.#call("/graphql", "application/json", { query: COMMIT, variables: { input } });
    if (!response.ok) throw this.#refusal(response, await response.text());
    const { data, errors = [] } = await response.json<{
      data?: { createCommitOnBranch: { commit: { oid: string } } | null };
      errors?: { type?: string; message: string }[];
    }>();
    if (data?.createCommitOnBranch) return data.createCommitOnBranch.commit.oid;
    if (errors.some(({ type, message }) => type === "STALE_DATA" || HEAD_MOVED.test(message))) return undefined;
    throw this.#refusal(response, errors.map(({ message }) => message).join("; "));
  }
}
