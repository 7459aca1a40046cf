import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readWranglerFile } from "../../cli/deploy/wrangler-file.ts";
import { settingsSchema } from "../base/settings/settings.ts";
import { NAMES, requiredNames, unmetNeeds } from "./environment.ts";

const ROOT = join(import.meta.dirname, "../..");

test("the list has every entry of Config, and wrangler.toml declares those that are required", async () => {
  const declared = globSync("{core,workers,durable-objects}/**/*.{ts,tsx}", { cwd: ROOT })
    .flatMap(
      (file) => readFileSync(join(ROOT, file), "utf8").match(/^( *)(export )?interface Config \{[\s\S]*?^\1\}/gm) ?? [],
    )
    .flatMap((body) => body.match(/(?<=^ +)\w+(?=\??:)/gm) ?? []);
  expect(new Set(declared)).toEqual(new Set([...NAMES, "REHEARSAL", "LOCAL_SITE"]));

  const { vars, secrets } = await readWranglerFile(ROOT);
  expect(secrets.required).toEqual(requiredNames("secret"));
  expect(new Set(Object.keys(vars).filter((name) => vars[name] === ""))).toEqual(new Set(requiredNames("variable")));
});

const ownNtfy = { notifications: { ntfy: { server: "https://push.sample.example" } } };
const git = { kind: "git", netlifySite: "blog" };

test.each([
  [[], {}, {}],
  [["MAIL_ACCOUNTS"], { mail: { operator: "operator@sample.example" } }, {}],
  [["TURNSTILE_SECRET"], { proposals: { turnstileSiteKey: "sample-site-key" } }, {}],
  [[], { proposals: { turnstileSiteKey: "sample-site-key", enabled: false } }, {}],
  [[], { proposals: { turnstileSiteKey: "sample-site-key" } }, { present: ["TURNSTILE_SECRET"] }],
  [[], ownNtfy, {}],
  [["NTFY_SERVER"], ownNtfy, { present: ["NTFY_TOKEN"] }],
  [["MATRIX_HOMESERVER"], {}, { present: ["MATRIX_TOKEN"] }],
  [["MATRIX_HOMESERVER", "MATRIX_TOKEN"], {}, { hasMatrixRoom: true }],
  [["GITHUB_TOKEN", "NETLIFY_TOKEN"], {}, { destination: git }],
])("%j are missed with the settings %j and %j", (names, settings, more) => {
  const usage = { settings: settingsSchema.parse(settings), present: [], ...more };
  expect(unmetNeeds(usage).map(({ name }) => name)).toEqual(names);
});
