import { generateKeyPairSync, type KeyObject, randomUUID } from "node:crypto";
import { jwtVerify } from "jose";
import { z } from "zod";

export interface Search {
  day: string;
  /** None: a rare query, which counts in the totals alone. */
  query?: string;
  /** The address that the search showed. */
  page?: string;
  clicks: number;
  impressions: number;
}

export interface SearchConsoleStandIn {
  fetch(request: Request): Promise<Response>;
  searches: Search[];
}

export const GOOGLE_HOSTS = ["oauth2.googleapis.com", "searchconsole.googleapis.com"];
const TOKEN_URL = "https://oauth2.googleapis.com/token";
const SCOPE = "https://www.googleapis.com/auth/webmasters.readonly";
const CLIENT_EMAIL = "reader@sample-project.example";

let account: { property: string; publicKey: KeyObject } | undefined;

/** Makes the one service account, which may read this property, and gives its entry for `TRAFFIC_ACCOUNTS`. */
export function newServiceAccount(property: string): { property: string; clientEmail: string; privateKey: string } {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  account = { property, publicKey };
  return {
    property,
    clientEmail: CLIENT_EMAIL,
    privateKey: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  };
}

const query = z.strictObject({
  startDate: z.iso.date(),
  endDate: z.iso.date(),
  dimensions: z.array(z.enum(["date", "query", "page"])).default([]),
  dataState: z.enum(["all", "final"]).optional(),
  rowLimit: z.int().min(1).max(25_000).default(1000),
});

/** Google's token endpoint for one service account, and `searchAnalytics.query` for its one property. */
export function searchConsoleStandIn({ now }: { now(): Date }): SearchConsoleStandIn {
  const searches: Search[] = [];
  const token = randomUUID();
  const failure = (code: number, message: string) => Response.json({ error: { code, message } }, { status: code });

  async function grant(form: URLSearchParams): Promise<Response> {
    const expected = {
      issuer: CLIENT_EMAIL,
      audience: TOKEN_URL,
      algorithms: ["RS256"],
      maxTokenAge: "1h",
      currentDate: now(),
    };
    const verified =
      account && (await jwtVerify(form.get("assertion") ?? "", account.publicKey, expected).catch(() => undefined));
    return verified?.payload.scope === SCOPE && form.get("grant_type") === "urn:ietf:params:oauth:grant-type:jwt-bearer"
      ? Response.json({ access_token: token, token_type: "Bearer", expires_in: 3599 })
      : Response.json({ error: "invalid_grant" }, { status: 400 });
  }

  async function fetch(request: Request): Promise<Response> {
    if (request.url === TOKEN_URL) return grant(new URLSearchParams(await request.text()));
    if (request.headers.get("authorization") !== `Bearer ${token}`) return failure(401, "Invalid Credentials");
    const path = `/webmasters/v3/sites/${encodeURIComponent(account?.property ?? "")}/searchAnalytics/query`;
    if (new URL(request.url).pathname !== path)
      return failure(403, "User does not have sufficient permission for site.");
    const { data, error } = query.safeParse(await request.json());
    if (error) return failure(400, z.prettifyError(error));
    const asked = searches.filter(
      (one) =>
        one.day >= data.startDate &&
        one.day <= data.endDate &&
        data.dimensions.every((name) => name === "date" || one[name]),
    );
    const groups = Map.groupBy(asked, (one) =>
      JSON.stringify(data.dimensions.map((name) => (name === "date" ? one.day : one[name]))),
    );
    const rows = [...groups].slice(0, data.rowLimit).map(([key, some]) => {
      const sum = (field: "clicks" | "impressions") => some.reduce((total, one) => total + one[field], 0);
      return {
        keys: JSON.parse(key),
        clicks: sum("clicks"),
        impressions: sum("impressions"),
        ctr: sum("clicks") / sum("impressions"),
        position: 1,
      };
    });
    return Response.json({ ...(rows.length > 0 && { rows }), responseAggregationType: "byProperty" });
  }

  return { fetch, searches };
}
