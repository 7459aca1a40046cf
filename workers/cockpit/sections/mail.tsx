import { Hono } from "hono";
import type { FC } from "hono/jsx";
import { settleReceived } from "../../../core/mail/operations/by-hand.ts";
import { listSent, mailStatus, testSmtp } from "../../../core/mail/operations/sending.ts";
import { listReceived, listThreads, showReceived } from "../../../core/mail/operations/threads.ts";
import { Button } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Empty, Facts, Pager, Table } from "../ui/lists.tsx";
import { Badge, Link, OutsideLink, Time } from "../ui/text.tsx";
import { here, paged, pathTo, read, textIn, to, useVisit } from "../visit.ts";
import { Received, ReceivedState, SentState, threadPage } from "./mail-thread.tsx";

const VIEWS = {
  mail: "Arrived",
  "mail?state=person": "Waits for you",
  "mail/threads": "Threads",
  "mail/outbox": "Written",
};

const Views: FC = () => {
  const c = useVisit();
  return (
    <nav class="tabs" aria-label="Mail">
      {Object.entries(VIEWS).map(([path, label]) => (
        <a href={pathTo(c, path)} aria-current={here(c, { cursor: undefined }) === path ? "true" : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
};

const routes = new Hono<InCockpit>()
  .get("/", async (c) => {
    const [{ address }, { items, next }] = await Promise.all([
      read(c, mailStatus),
      read(c, listReceived, { state: textIn(c, "state"), ...paged(c) }),
    ]);
    const lead = address
      ? `What has come to ${address}.`
      : "Mail is off until the secret MAIL_ACCOUNTS has an entry for this site.";
    return page(
      c,
      { title: "Mail", lead },
      <>
        <Views />
        <Table
          rows={items}
          columns={{
            Mail: ({ id, threadId, subject, sender, writer }) => (
              <>
                <Link to={threadId ? to`mail/threads/${threadId}` : to`mail/received/${id}`}>
                  {subject || "No subject"}
                </Link>
                <small>{writer === sender ? sender : `${writer}, through ${sender}`}</small>
              </>
            ),
            State: (mail) => <ReceivedState mail={mail} />,
            Arrived: ({ receivedAt }) => <Time at={receivedAt} />,
            Actions: ({ id, state }) =>
              state === "person" && <Button operation={settleReceived} fixed={{ id }} submit="Dealt with" />,
          }}
          empty="Nothing here. Mail appears the moment it arrives."
        />
        <Pager next={next} />
      </>,
    );
  })
  .get("/received/:id", async (c) => {
    const mail = await read(c, showReceived, { id: c.req.param("id") });
    return page(
      c,
      { title: mail.subject || "No subject", up: { to: "mail", label: "Mail" } },
      <>
        <Received mail={mail} />
        {mail.raw ? (
          <OutsideLink url={mail.raw}>Download the whole mail, with attachments</OutsideLink>
        ) : (
          <Empty>The raw mail is no longer kept.</Empty>
        )}
      </>,
    );
  })
  .get("/threads", async (c) => {
    const { items, next } = await read(c, listThreads, { address: textIn(c, "address"), ...paged(c) });
    return page(
      c,
      { title: "Mail", lead: "Each thread is one conversation with one address." },
      <>
        <Views />
        <Table
          rows={items}
          columns={{
            Thread: ({ id, subject, address }) => (
              <>
                <Link to={to`mail/threads/${id}`}>{subject || "No subject"}</Link> <small>{address}</small>
              </>
            ),
            "Begun by": ({ origin }) => origin,
            "Led by": ({ takenOver }) => (takenOver ? "a person" : "the agent"),
            "Last heard": ({ heardAt }) => <Time at={heardAt} />,
          }}
          empty="No thread yet. One begins with each first mail, theirs or ours."
        />
        <Pager next={next} />
      </>,
    );
  })
  .get("/threads/:id", (c) => threadPage(c, c.req.param("id")))
  .get("/outbox", async (c) => {
    const [status, { items, next }] = await Promise.all([read(c, mailStatus), read(c, listSent, paged(c))]);
    const test = status.smtpTest;
    const back = (passed: boolean) =>
      test && <Badge state={passed ? "came back" : "not yet"} tone={passed ? "good" : "warn"} />;
    return page(
      c,
      {
        title: "Mail",
        lead: "What was written, and why it waits.",
        actions: test && <Button operation={testSmtp} submit="Test SMTP" />,
      },
      <>
        <Views />
        <Facts
          of={{
            "Sent today": `${status.sentToday} of ${status.perDay}`,
            "Outreach today": `${status.outreachToday} of ${status.outreachPerDay}`,
            "Test reply": back(test?.reply ?? false),
            "Test bounce": back(test?.bounce ?? false),
          }}
        />
        <Table
          rows={items}
          columns={{
            Mail: ({ threadId, subject, recipient, reason }) => (
              <>
                {threadId ? <Link to={to`mail/threads/${threadId}`}>{subject}</Link> : subject}
                <small>{recipient}</small> <small>{reason}</small>
              </>
            ),
            Purpose: ({ purpose }) => purpose,
            State: (mail) => <SentState mail={mail} />,
            Written: ({ createdAt }) => <Time at={createdAt} />,
          }}
          empty="Nothing has been written yet."
        />
        <Pager next={next} />
      </>,
    );
  });

const css = `.mail-text { white-space: pre-wrap; overflow-wrap: anywhere; max-width: 44rem; }`;

export const mail: Section = { path: "mail", label: "Mail", routes, css };
