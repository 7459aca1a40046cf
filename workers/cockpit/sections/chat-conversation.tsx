import { raw } from "hono/html";
import type { FC } from "hono/jsx";
import type { z } from "zod";
import { invoke } from "../../../core/base/operation.ts";
import { refused } from "../../../core/base/refusal.ts";
import { sendChat, showChat } from "../../../core/chat/operations.ts";
import { revisionOf } from "../../../core/chat/watch.ts";
import { attachFile, deleteFile } from "../../../core/chat/work/files.ts";
import { renderBody } from "../../../core/editorial/format/render.ts";
import { showApproval } from "../../../core/governance/approvals/operations.ts";
import { Button, Form, type FormProps } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { Visit } from "../section.ts";
import { Empty, Pager, Panel } from "../ui/lists.tsx";
import { Badge, counted, inWords, Link, Time } from "../ui/text.tsx";
import { paged, pathTo, read, to, useVisit } from "../visit.ts";
import { Approval, type ShownApproval } from "./approval.tsx";

type Chat = z.output<typeof showChat.output>;
type Message = Chat["items"][number];

const SPEAKERS = { person: "You", model: "Agent", desk: "Desk" };
const PICTURE = /\.(svg|png|jpe?g|webp|gif)$/i;
const OPENINGS = {
  desk: 'Ask something, such as "why was nothing sent yesterday?" or "draft a piece on the new sleep studies". !help lists the commands.',
  work: "Add a file and say what you want made of it. The sandbox has a shell and your files, and nothing else.",
};

/** A button that sends a command, as if it had been typed. */
const Command: FC<{ chat: Chat; text: string } & Pick<FormProps, "submit" | "tone">> = ({ chat, text, ...button }) => (
  <Button operation={sendChat} fixed={{ id: chat.id, text }} quiet {...button} />
);

const Said: FC<{ chat: Chat; message: Message; gate?: ShownApproval }> = ({ chat, message, gate }) => {
  const { author, text, at, job, version } = message;
  return (
    <li class={`said by-${author}`} data-id={message.id}>
      <small>
        {author === "person" && chat.room ? "An operator" : SPEAKERS[author]}, <Time at={at} />
      </small>
      {author === "model" ? <div class="answer">{raw(renderBody(text))}</div> : <p class="written">{text}</p>}
      {job?.state === "proposed" && (
        <div class="actions">
          <Command chat={chat} text={`!start ${job.id}`} submit="Start" tone="primary" />
          <Command chat={chat} text={`!cancel ${job.id}`} submit="Discard" />
        </div>
      )}
      {job && job.state !== "proposed" && <Badge state={job.state} />}
      {gate && (
        <p>
          <Badge state={gate.state} /> {version && `Version ${version}. `}
          <Link to={to`approvals/${gate.id}`}>See it in the inbox</Link>
        </p>
      )}
      {gate?.state === "open" && <Approval approval={gate} />}
    </li>
  );
};

const Answering: FC<{ chat: Chat }> = ({ chat }) => (
  <li class="said by-model">
    <small>
      {chat.held === null ? "Answering" : "Held back"}
      {chat.unanswered > 1 && `, with ${chat.unanswered - 1} more waiting`}…
    </small>
    {chat.held !== null && <p>{chat.held}</p>}
    <p id="draft" class="written">
      {chat.draft}
    </p>
    <div class="actions">
      <Command chat={chat} text="!stop" submit="Stop" tone="danger" />
      <noscript>
        <Link to={to`chat/${chat.id}`}>Look again</Link>
      </noscript>
    </div>
  </li>
);

const Files: FC<{ chat: Chat }> = ({ chat }) => {
  const c = useVisit();
  if (chat.files.length === 0) return <p class="muted">What you add and what the agent makes is kept here.</p>;
  return (
    <ul class="chat-files">
      {chat.files
        .toSorted((a, b) => b.savedAt.getTime() - a.savedAt.getTime())
        .map(({ name, bytes, savedAt }) => {
          const path = pathTo(c, to`chat/${chat.id}/files/${name}?at=${savedAt.getTime()}`);
          return (
            <li>
              {PICTURE.test(name) && <img src={path} alt={`Preview of ${name}`} />}
              <a href={path}>{name}</a> <small>{counted(bytes, "byte")}</small>
              <Form operation={deleteFile} fixed={{ id: chat.id, name }} folded="Delete…" submit="Delete it for good" />
            </li>
          );
        })}
    </ul>
  );
};

/** One conversation. It is whole without its script, which only brings each part marked `data-live` up to date. */
export async function conversationPage(c: Visit, id: string): Promise<Response> {
  const paging = paged(c);
  const chat = await read(c, showChat, { id, ...paging });
  const gateIds = new Set(chat.items.flatMap(({ approvalId }) => approvalId ?? []));
  const found = await Promise.all([...gateIds].map((gate) => invoke(c.var.ctx, showApproval, { id: gate })));
  // Retention and erasure delete approvals that a conversation was once shown.
  const gates = found.flatMap((gate) => (refused(gate) ? [] : [gate]));
  const script = pathTo(c, "chat/live.js");
  c.set("policy", `script-src ${new URL(script, c.req.url).href}; connect-src 'self'`);
  const watched = paging.cursor === undefined && (chat.unanswered > 0 || chat.following);

  return page(
    c,
    { title: `${inWords(chat.kind)} chat`, up: { to: "chat", label: "Chat" } },
    <div class={`chat ${chat.kind}-chat`}>
      <section
        id="conversation"
        aria-label="Conversation"
        tabindex={0}
        data-live
        data-revision={revisionOf(chat.items.at(-1)?.id, chat.unanswered, chat.held)}
        data-events={watched ? pathTo(c, to`chat/${id}/events`) : undefined}
      >
        <div>
          <Pager next={chat.next} />
          {chat.items.length === 0 && <Empty>{OPENINGS[chat.kind]}</Empty>}
          <ol>
            {chat.items.map((message) => (
              <Said chat={chat} message={message} gate={gates.find((gate) => gate.id === message.approvalId)} />
            ))}
            {chat.unanswered > 0 && <Answering chat={chat} />}
          </ol>
        </div>
      </section>
      <p id="announcement" class="unseen" aria-live="polite" />
      <div id="composer">
        <Form
          operation={sendChat}
          fixed={{ id }}
          fields={{ text: { label: "Message", rows: 2 } }}
          submit="Send"
          quiet
          tone="primary"
        />
      </div>
      {chat.kind === "work" && (
        <Panel title="Files">
          <Form
            operation={attachFile}
            fixed={{ id }}
            fields={{ file: {} }}
            folded="Add a file…"
            submit="Add the file"
          />
          <div id="files" data-live>
            <Files chat={chat} />
          </div>
        </Panel>
      )}
      <script type="module" src={script} />
    </div>,
  );
}
