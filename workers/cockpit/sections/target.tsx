import type { Child } from "hono/jsx";
import { hasRole } from "../../../core/base/actor.ts";
import { showSecret, showTarget, useGit, useHttp, usePages } from "../../../core/publish/targets/operations.ts";
import { Form } from "../forms/form.tsx";
import type { Visit } from "../section.ts";
import { SiteLink } from "../ui/text.tsx";
import { read } from "../visit.ts";

const WAYS = { pages: "Cloudflare Pages", git: "commits to a Git repository", http: "signed requests" };

/** Where the releases go, and the forms that change it. */
export async function targetPanel(c: Visit): Promise<Child> {
  const { kind, siteUrl, repository, endpoint } = await read(c, showTarget);
  const secret = kind === "http" && hasRole(c.var.ctx.actor, "admin") && (await read(c, showSecret)).secret;
  const warning = (
    <p>Every live page is sent to the new target. The old one keeps its pages, and takedowns no longer reach it.</p>
  );
  return (
    <>
      <h2>Target</h2>
      <p>
        <SiteLink url={siteUrl}>{siteUrl}</SiteLink> is published through {WAYS[kind]}
        {kind !== "pages" && `: ${repository ?? endpoint}`}.
      </p>
      {secret && (
        <details>
          <summary>The receiver's secret</summary>
          <code class="written">{secret}</code>
        </details>
      )}
      <div class="actions">
        <Form operation={useGit} folded="Publish to a Git repository…" submit="Use this repository">
          {warning}
        </Form>
        <Form operation={useHttp} folded="Publish by signed requests…" submit="Use this endpoint">
          {warning}
        </Form>
        {kind !== "pages" && (
          <Form operation={usePages} folded="Publish to Cloudflare Pages…" submit="Use Pages">
            {warning}
          </Form>
        )}
      </div>
    </>
  );
}
