import { importPKCS8, SignJWT } from "jose";
import { z } from "zod";
import type { Ports } from "../../base/ports.ts";
import { after, HOUR } from "../../base/time.ts";
import type { SearchConsoleAccount } from "./accounts.ts";
import { type CountedDay, postTo, RANKING_ROWS, rankingOn, type Span, TOP_PAGES } from "./counts.ts";

const TOKEN_URL = "https://oauth2.googleapis.com/token";
const SITES_URL = "https://searchconsole.googleapis.com/webmasters/v3/sites";

const row = z.object({ keys: z.array(z.string()), clicks: z.number(), impressions: z.number() });
const reply = z.object({ rows: z.array(row).default([]) });

async function accessToken(ports: Ports, { clientEmail, privateKey }: SearchConsoleAccount): Promise<string> {
  const assertion = await new SignJWT({ scope: "https://www.googleapis.com/auth/webmasters.readonly" })
    .setProtectedHeader({ alg: "RS256", typ: "JWT" })
    .setIssuer(clientEmail)
    .setAudience(TOKEN_URL)
    .setIssuedAt(ports.now())
    .setExpirationTime(after(ports.now(), HOUR / 2))
    .sign(await importPKCS8(privateKey, "RS256"));
  const form = new URLSearchParams({ grant_type: "urn:ietf:params:oauth:grant-type:jwt-bearer", assertion });
  return (await postTo(ports, TOKEN_URL, { form }, z.object({ access_token: z.string() }))).access_token;
}

/** Clicks, impressions and top queries and pages, by days in Pacific time. Rare queries are withheld, so totals are asked for by themselves. */
export async function countedByGoogle(
  ports: Ports,
  account: SearchConsoleAccount,
  { from, to }: Span,
): Promise<CountedDay[]> {
  const bearer = await accessToken(ports, account);
  const url = `${SITES_URL}/${encodeURIComponent(account.property)}/searchAnalytics/query`;
  async function query(...dimensions: string[]) {
    const json = {
      startDate: from,
      endDate: to,
      dimensions: ["date", ...dimensions],
      dataState: "all",
      rowLimit: RANKING_ROWS,
    };
    const { rows } = await postTo(ports, url, { json, bearer }, reply);
    return rows.map(({ keys: [day = "", name = ""], clicks, impressions }) => ({
      day,
      name,
      count: clicks,
      impressions,
    }));
  }
  const totals = await query();
  const queries = await query("query");
  const pages = await query("page");
  const shown = pages.map((one) => ({ ...one, count: one.impressions }));
  return totals.map(({ day, count, impressions }) => ({
    day,
    visitors: count,
    views: impressions,
    top: {
      queries: rankingOn(day, queries),
      impressions: rankingOn(day, shown, TOP_PAGES),
      clicks: rankingOn(day, pages, TOP_PAGES),
    },
  }));
}
