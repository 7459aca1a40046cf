import { Hono } from "hono";
import { streamSSE } from "hono/streaming";
import mime from "mime";
import { hasRole } from "../../../core/base/actor.ts";
import { refused } from "../../../core/base/refusal.ts";
import { listChats, openChat } from "../../../core/chat/operations.ts";
import { watchConversation } from "../../../core/chat/watch.ts";
import { openFile } from "../../../core/chat/work/files.ts";
import { putInTrash } from "../../../core/governance/trash.ts";
import { Button } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section, Visit } from "../section.ts";
import { Empty, Pager, Table } from "../ui/lists.tsx";
import { inWords, Link, Time } from "../ui/text.tsx";
import { PageRefused, paged, read, to } from "../visit.ts";
import css from "./chat.css";
import { conversationPage } from "./chat-conversation.tsx";
import script from "./chat-live.js.txt";

const HEADING = { title: "Chat", lead: "Ask the desk about the publication, or work on your own files in a sandbox." };

async function listPage(c: Visit): Promise<Response> {
  if (!hasRole(c.var.ctx.actor, "editor"))
    return page(c, HEADING, <Empty>Chat needs the editor role. Ask an admin.</Empty>);
  const { items, next } = await read(c, listChats, paged(c));
  const begin = { operation: openChat, next: "chat/{id}", quiet: true };
  const actions = (
    <>
      <Button {...begin} fixed={{ kind: "desk" }} submit="New desk chat" tone="primary" />
      <Button {...begin} fixed={{ kind: "work" }} submit="New work chat" />
    </>
  );
  return page(
    c,
    { ...HEADING, actions },
    <>
      <Table
        rows={items}
        columns={{
          Conversation: ({ id, title }) => <Link to={to`chat/${id}`}>{title || "Nothing said yet"}</Link>,
          Kind: ({ kind }) => inWords(kind),
          Begun: ({ createdAt }) => <Time at={createdAt} />,
          Actions: ({ id }) => <Button operation={putInTrash} fixed={{ kind: "conversation", id }} submit="Remove" />,
        }}
        empty="No conversation yet. Begin a desk chat and ask, for instance, what ran last night."
      />
      <Pager next={next} />
    </>,
  );
}

/** Whatever a sandbox made is a download. Only a picture has its type, for the preview: in `<img>` it runs no script. */
async function download(c: Visit, id: string, name: string): Promise<Response> {
  const file = await openFile(c.var.ctx, id, name);
  if (refused(file)) throw new PageRefused(file);
  const type = mime.getType(name);
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  c.set("policy", "sandbox");
  return c.body(file.body, 200, {
    "content-type": type?.startsWith("image/") ? type : "application/octet-stream",
    "content-disposition": `attachment; filename*=UTF-8''${encoded}`,
  });
}

const routes = new Hono<InCockpit>()
  .get("/", listPage)
  .get("/live.js", (c) => c.body(script, 200, { "content-type": "text/javascript; charset=utf-8" }))
  .get("/:id", (c) => conversationPage(c, c.req.param("id")))
  .get("/:id/files/:name", (c) => download(c, c.req.param("id"), c.req.param("name")))
  .get("/:id/events", (c) =>
    streamSSE(c, async (stream) => {
      for await (const news of watchConversation(c.var.ctx, c.req.param("id"))) {
        if (stream.aborted) return;
        await stream.writeSSE({ data: JSON.stringify(news) });
      }
    }),
  );

export const chat: Section = { path: "chat", label: "Chat", routes, css };
