import { errors, jwtVerify, SignJWT } from "jose";

const LIFETIME_MS = 5 * 60_000;
const AUDIENCE = "file";

/** The deployment's `SIGNING_KEY`. Nothing is signed without one. */
export function signingKey(secret: string | undefined): Uint8Array {
  if (!secret) throw new Error("The secret SIGNING_KEY is not set. `nightdesk deploy` sets it.");
  return new TextEncoder().encode(secret);
}

/** A path on the Worker that serves one private file for five minutes. */
export async function signedFilePath(
  secret: string | undefined,
  owner: string,
  key: string,
  now: Date,
): Promise<string> {
  const token = await new SignJWT({ owner, key })
    .setProtectedHeader({ alg: "HS256" })
    .setAudience(AUDIENCE)
    .setExpirationTime(new Date(now.getTime() + LIFETIME_MS))
    .sign(signingKey(secret));
  return `/files/${token}`;
}

/** Serves the file that a token names, as a download that can run no script. */
export async function serveSignedFile(
  read: (owner: string, key: string) => Promise<R2ObjectBody | null>,
  secret: string | undefined,
  token: string,
  now: Date,
): Promise<Response> {
  const options = { audience: AUDIENCE, algorithms: ["HS256"], currentDate: now };
  const verified = await jwtVerify<{ owner: string; key: string }>(token, signingKey(secret), options).catch(
    (error: unknown) => {
      if (!(error instanceof errors.JOSEError)) throw error;
    },
  );
  const file = verified && (await read(verified.payload.owner, verified.payload.key));
  if (!file)
    return new Response("This link is not valid, or no longer. Open it again from the cockpit.", { status: 404 });
  return new Response(file.body, {
    headers: {
      "content-type": file.httpMetadata?.contentType ?? "application/octet-stream",
      "content-disposition": "attachment",
      "content-security-policy": "sandbox; default-src 'none'",
      "x-content-type-options": "nosniff",
      "cache-control": "private, no-store",
    },
  });
}
