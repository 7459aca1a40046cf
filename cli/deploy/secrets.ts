import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ENVIRONMENT, type Name } from "../../core/checkup/environment.ts";
import { CommandError } from "../output.ts";
import type { Ask } from "../questions.ts";

const SIGNING_KEY = "SIGNING_KEY";

/** Cloudflare never shows a secret again, and a new deployment needs this one to recognise backups and mailed links. */
async function signingKeyIn(file: string): Promise<string> {
  await mkdir(dirname(file), { recursive: true });
  if (!existsSync(file)) await writeFile(file, randomBytes(32).toString("hex"), { mode: 0o600 });
  console.error(
    `${SIGNING_KEY} is in ${file}. Keep a copy somewhere safe: backups and mailed links are signed with it.`,
  );
  return readFile(file, "utf8");
}

/** Values for these secrets, from the environment or a person. A signing key that is not given is made, and kept in `keyFile`. */
export async function gatherSecrets(
  names: Name[],
  env: NodeJS.ProcessEnv,
  ask: Ask,
  keyFile: string,
): Promise<Record<string, string>> {
  const secrets: Record<string, string> = {};
  for (const name of names)
    secrets[name] =
      env[name]?.trim() ||
      (name === SIGNING_KEY ? "" : await ask(`${name}, ${ENVIRONMENT[name].meaning}`, { hidden: true }));
  const lacking = names.filter((name) => !secrets[name] && name !== SIGNING_KEY);
  if (lacking.length > 0) {
    const cure = "Set them in the environment, or run deploy at a terminal. Nothing was created.";
    throw new CommandError(`There is no value for ${lacking.join(", ")}. ${cure}`, "SECRET_MISSING");
  }
  if (secrets[SIGNING_KEY] === "") secrets[SIGNING_KEY] = await signingKeyIn(keyFile);
  return secrets;
}

/** A new Worker takes its secrets only from a file. This one is private, and gone when `use` ends. */
export async function withSecretsFile(
  secrets: Record<string, string>,
  use: (file: string) => Promise<void>,
): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), "nightdesk-"));
  // Ctrl-C ends Wrangler too, and this process has to outlive it to remove the file.
  const outlive = () => {};
  process.on("SIGINT", outlive);
  try {
    await writeFile(join(dir, "secrets.json"), JSON.stringify(secrets), { mode: 0o600 });
    await use(join(dir, "secrets.json"));
  } finally {
    process.off("SIGINT", outlive);
    await rm(dir, { recursive: true });
  }
}
