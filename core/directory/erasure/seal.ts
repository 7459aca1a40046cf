import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import type { Erasure } from "../../../d1/schema/directory.ts";
import type { Context } from "../../base/context.ts";
import { signatureOf } from "../../base/signatures.ts";
import { Person } from "./person.ts";

// An erasure has to know whom it looks for until it is done. Encrypted, that is of no use to whoever gets a backup.

const CIPHER = "aes-256-gcm";

const keyOf = (ctx: Context) => Buffer.from(signatureOf(ctx.ports.config, `erasure:${ctx.owner}`), "hex");

export function seal(ctx: Context, { address, names }: Person): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, keyOf(ctx), nonce);
  const text = Buffer.concat([cipher.update(JSON.stringify({ address, names }), "utf8"), cipher.final()]);
  return [nonce, text, cipher.getAuthTag()].map((part) => part.toString("hex")).join(".");
}

/** Undefined once the erasure is done, or if the deployment's key has been replaced since. */
export function unseal(
  ctx: Context,
  { sealed, replacesName }: Pick<Erasure, "sealed" | "replacesName">,
): Person | undefined {
  const [nonce, text, tag] = sealed?.split(".").map((part) => Buffer.from(part, "hex")) ?? [];
  if (!nonce || !text || !tag) return undefined;
  const decipher = createDecipheriv(CIPHER, keyOf(ctx), nonce);
  decipher.setAuthTag(tag);
  try {
    const { address, names } = JSON.parse(Buffer.concat([decipher.update(text), decipher.final()]).toString());
    return new Person(address, names, replacesName);
  } catch {
    return undefined;
  }
}
