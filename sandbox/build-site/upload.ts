import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

// The package's `bin` does nothing but start this file in a second process.
const WRANGLER = fileURLToPath(import.meta.resolve("wrangler"));
// Node gives a child a socket for its input, and only a pipe can be opened as /dev/stdin.
const THROUGH_A_PIPE = ["-c", 'cat | "$@"', "sh"];
/** Wrangler prints this once the gateway has taken the deployment. It then sleeps a second to ask what the live check will. */
const HANDED_OVER = "Deploying...";

export interface Upload extends Disposable {
  /** Deploys the folder, and returns what Wrangler printed. Throws with that output if it fails. */
  go(): Promise<string>;
}

/**
 * Starts `wrangler pages deploy`, which takes nearly as long to load as a small site to build.
 * It then waits for its token, so it can send nothing before `go`, and nothing at all if it is disposed of first.
 */
export function prepareUpload(siteDir: string, project: string): Upload {
  const wrangler = [process.execPath, "--no-warnings", "--", WRANGLER];
  const command = [
    "pages",
    "deploy",
    siteDir,
    "--project-name",
    project,
    "--branch",
    "main",
    "--env-file",
    "/dev/stdin",
  ];
  const env = {
    ...process.env,
    CLOUDFLARE_API_BASE_URL: "http://gateway.internal/pages/client/v4",
    CLOUDFLARE_ACCOUNT_ID: "0".repeat(32),
    WRANGLER_CACHE_DIR: resolve("wrangler-cache"),
  };
  const running = promisify(execFile)("sh", [...THROUGH_A_PIPE, ...wrangler, ...command], {
    env,
    maxBuffer: 16_000_000,
  });
  let printed = "";
  const handedOver = new Promise<void>((done) =>
    running.child.stdout?.on("data", (text: string) => {
      printed += text;
      if (printed.includes(HANDED_OVER)) done();
    }),
  );
  // Without a token it fails, which is no news.
  running.catch(() => {});
  return {
    async go() {
      running.child.stdin?.end(`CLOUDFLARE_API_TOKEN=${JSON.stringify(process.env.RUN_TOKEN)}\n`);
      await Promise.race([handedOver, running]);
      return printed;
    },
    [Symbol.dispose]: () => void running.child.stdin?.end(),
  };
}
