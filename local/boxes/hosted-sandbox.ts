import { Sandbox as CloudSandbox } from "../../durable-objects/sandbox.ts";
import { HostedContainer } from "./hosted-container.ts";

/** The production Durable Object, with the box host as its container. Bundle it with `hosted-files.ts` as `@cloudflare/sandbox`. */
export class Sandbox extends CloudSandbox {
  constructor(ctx: DurableObjectState, env: { FILES: R2Bucket; BOX_HOST: Fetcher; SANDBOX_IMAGE?: string }) {
    super(ctx, env);
    const container = new HostedContainer(env.BOX_HOST, ctx.id.name ?? ctx.id.toString(), env.SANDBOX_IMAGE);
    Object.defineProperty(ctx, "container", { value: container });
    void ctx.blockConcurrencyWhile(() => container.refresh());
  }
}
