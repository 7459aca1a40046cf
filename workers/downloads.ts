import { openContext } from "../core/base/context.ts";
import type { Ports } from "../core/base/ports.ts";
import { disarmLinksIn } from "../core/interviews/links.ts";
import { Files } from "../r2-assets/files.ts";
import { mailOfKey } from "../r2-assets/keys.ts";

/** The one way by which a file that the caller names leaves the Worker. */
export async function download(ports: Ports, owner: string, key: string): Promise<R2ObjectBody | null> {
  const mail = mailOfKey(key);
  if (mail) await disarmLinksIn(await openContext(ports, owner), mail);
  return new Files(ports.bucket, owner).get(key);
}
