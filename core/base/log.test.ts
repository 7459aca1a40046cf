import { expect, test, vi } from "vitest";
import { hideFromLogs, logError, scrubbed } from "./log.ts";

function logged(error: unknown) {
  const spy = vi.spyOn(console, "error").mockImplementation(() => {});
  logError("run", error, { owner: "main", task: "job", run: "job:1" });
  const line = String(spy.mock.calls[0]?.[0]);
  spy.mockRestore();
  return line;
}

test("a log line has the ids, and no secret, address or quoted input", async () => {
  const MAIL_ACCOUNTS = JSON.stringify({ main: { smtp: { pass: "a-long-password" } } });
  hideFromLogs({ ANTHROPIC_API_KEY: "sk-sample-key", MAIL_ACCOUNTS, PUBLIC_URL: "https://desk.example" });
  const line = logged(new Error("sk-sample-key, a-long-password and ada@example.org at https://desk.example"));
  expect(JSON.parse(line)).toMatchObject({ during: "run", owner: "main", task: "job", run: "job:1" });
  expect(line).toContain("[secret], [secret] and [address] at https://desk.example");

  const unparsed = await Promise.try(() => JSON.parse("Dear desk")).catch((error: unknown) => error);
  expect(String(unparsed)).toContain("Dear desk");
  expect(logged(unparsed)).not.toContain("Dear desk");
});

test("of an account only the credentials are secret, and a private key is so line by line", () => {
  const resend = { apiKey: "re_sample_key", webhookSecret: "whsec_sample" };
  const privateKey = "-----BEGIN PRIVATE KEY-----\nc2FtcGxlLW9uZQ\nc2FtcGxlLXR3bw\n";
  hideFromLogs({
    MAIL_ACCOUNTS: JSON.stringify({ main: { transport: "cloudflare", resend } }, null, 2),
    TRAFFIC_ACCOUNTS: JSON.stringify({
      main: { plausible: { site: "news.example.org" }, searchConsole: { privateKey } },
    }),
    NTFY_TOKEN: "tk_sample_token\n",
  });
  expect(scrubbed("cloudflare news.example.org re_sample_key whsec_sample c2FtcGxlLXR3bw tk_sample_token")).toBe(
    "cloudflare news.example.org [secret] [secret] [secret] [secret]",
  );
});
