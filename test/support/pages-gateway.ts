import type { Handler } from "../../local/runtime.ts";
import type { PagesStandIn } from "../../local/stand-ins/pages/stand-in.ts";
import type { Post } from "../../sandbox/session/post.ts";

/** The gateway's routes for an upload, without a Worker. The run token names the project. Pages' account is `account`, with `token`. */
export function pagesGateway(pages: PagesStandIn): Handler {
  const api = (path: string, bearer: string, body?: string | FormData) =>
    pages.fetch(
      new Request(`https://api.cloudflare.com/client/v4${path}`, {
        method: body ? "POST" : "GET",
        headers: { authorization: `Bearer ${bearer}` },
        body,
      }),
    );

  return async (request) => {
    const project = `/accounts/account/pages/projects/${request.headers.get("authorization")?.split(" ")[1]}`;
    const { pathname } = new URL(request.url);
    if (pathname !== "/pages/deployments") {
      const token = await api(`${project}/upload-token`, "token");
      return token.ok ? api(pathname, (await token.json()).result.jwt, await request.text()) : token;
    }
    const { files, ...rules } = await request.json();
    const form = new FormData();
    form.set("manifest", JSON.stringify(files));
    for (const [name, text] of Object.entries<string>(rules)) form.set(name, new File([text], name));
    return api(`${project}/deployments`, "token", form);
  };
}

/** Posts as a sandbox with this run token would. */
export function postTo(gateway: Handler, token: string): Post {
  return async (path, body) => {
    const init = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) };
    const response = await gateway(new Request(`http://gateway.internal${path}`, init));
    return { status: response.status, headers: {}, text: await response.text() };
  };
}
