import { messageOf } from "../../core/base/refusal.ts";
import type { Reply } from "../../core/publish/pages-api/client.ts";
import { CommandError } from "../output.ts";

/** Asks Cloudflare what an account holds. Wrangler prints most of that for people only. */
export class Account {
  readonly id: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(id: string, env: NodeJS.ProcessEnv) {
    if (!env.CLOUDFLARE_API_TOKEN)
      throw new CommandError("Set CLOUDFLARE_API_TOKEN. docs/deploy.md lists its permissions.", "UNAUTHENTICATED");
    this.id = id;
    this.#env = env;
  }

  /** Undefined only where Cloudflare says that there is no such thing. */
  async find<Result>(path: string, headers: Record<string, string> = {}): Promise<Result | undefined> {
    const reply = await this.#call<Result>(path, { headers });
    return reply.status === 404 ? undefined : resultOf(path, reply);
  }

  async create(path: string, body: object): Promise<void> {
    resultOf(path, await this.#call(path, { method: "POST", body: JSON.stringify(body) }));
  }

  async #call<Result>(
    path: string,
    request: { method?: string; body?: string; headers?: Record<string, string> },
  ): Promise<Reply<Result>> {
    const { CLOUDFLARE_API_TOKEN: token, CLOUDFLARE_API_BASE_URL: api = "https://api.cloudflare.com/client/v4" } =
      this.#env;
    const headers = {
      ...request.headers,
      authorization: `Bearer ${token?.trim()}`,
      "content-type": "application/json",
    };
    try {
      const response = await fetch(api + path, { ...request, headers, signal: AbortSignal.timeout(60_000) });
      return { ...(await response.json<Reply<Result>>()), status: response.status };
    } catch (error) {
      throw new CommandError(
        `Cloudflare did not answer ${path}: ${messageOf(error)}. Run deploy again.`,
        "UNREACHABLE",
      );
    }
  }
}

function resultOf<Result>(path: string, { success, status, errors, result }: Reply<Result>): Result | undefined {
  if (success) return result ?? undefined;
  const cure =
    status >= 500 || status === 429 ? "Run deploy again." : "Check the token's permissions against docs/deploy.md.";
  throw new CommandError(
    `Cloudflare answered ${status} to ${path}: ${errors.map(({ message }) => message).join("; ")}. ${cure}`,
  );
}
