import { html } from "hono/html";
import type { Child, FC, PropsWithChildren } from "hono/jsx";
import type { z } from "zod";
import { showStatus } from "../../core/runs/operations/status.ts";
import { type Notice, takeNotice } from "./notice.ts";
import type { Visit } from "./section.ts";
import { Link } from "./ui/text.tsx";
import { CurrentVisit, here, pathTo, read, useVisit } from "./visit.ts";

export type Status = z.output<typeof showStatus.output>;

interface Heading {
  title: string;
  /** One line below the title. */
  lead?: Child;
  /** The list that this page belongs to. */
  up?: { to: string; label: string };
  /** Controls beside the title. */
  actions?: Child;
  /** Saves reading it again, where the route has it. */
  status?: Status;
}

/** The sections that a phone shows without opening the menu. */
const AT_HAND = ["today", "approvals", "runs"];

const MenuLink: FC<{ path: string; label: string; status: Status }> = ({ path, label, status }) => {
  const c = useVisit();
  const current = here(c).split(/[/?]/)[0] === path;
  return (
    <a href={pathTo(c, path)} aria-current={current ? "page" : undefined}>
      {label}
      {path === "approvals" && status.waitingForPerson > 0 && <span class="count">{status.waitingForPerson}</span>}
    </a>
  );
};

const Navigation: FC<{ status: Status }> = ({ status }) => {
  const { frame, caller, ctx } = useVisit().var;
  const atHand = Object.values(frame.menu).flatMap((sections) => sections.filter(({ path }) => AT_HAND.includes(path)));
  const role = caller.memberships.find(({ owner }) => owner === ctx.owner)?.role;
  const others = caller.memberships.filter(({ owner }) => owner !== ctx.owner);
  const groups = Object.entries(frame.menu).filter(([, sections]) => sections.length > 0);
  return (
    <header class="frame">
      <Link to="today" class="brand">
        {ctx.settings.site.name}
      </Link>
      <nav class="at-hand" aria-label="Daily">
        {atHand.map(({ path, label }) => (
          <MenuLink path={path} label={label} status={status} />
        ))}
        <button type="button" popovertarget="menu">
          Menu
        </button>
      </nav>
      <nav id="menu" popover="auto" aria-label="All sections">
        {groups.map(([heading, sections]) => (
          <div role="group" aria-label={heading}>
            <p>{heading}</p>
            {sections.map(({ path, label }) => (
              <MenuLink path={path} label={label} status={status} />
            ))}
          </div>
        ))}
        {others.length > 0 && (
          <div role="group" aria-label="Change owner">
            <p>Change owner</p>
            {others.map(({ owner }) => (
              <a href={`/cockpit/${owner}/today`}>{owner}</a>
            ))}
          </div>
        )}
        <small>
          {caller.identity}
          <br />
          {role} of {ctx.owner}
          <br />
          Times in {ctx.settings.timeZone}
        </small>
      </nav>
    </header>
  );
};

const Layout: FC<PropsWithChildren<Heading & { status: Status; notice?: Notice }>> = (props) => {
  const { title, lead, up, actions, status, notice, children } = props;
  const { frame, ctx } = useVisit().var;
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · ${ctx.settings.site.name}`}</title>
        <link rel="stylesheet" href={frame.styleSheet} />
        <link rel="icon" href="data:," />
      </head>
      <body>
        <a class="skip" href="#main">
          Skip to the content
        </a>
        <Navigation status={status} />
        <main id="main">
          {status.rehearsal && <p class="rehearsal">Rehearsal: a stand-in plays the model.</p>}
          {status.killSwitchPulled && (
            <p class="notice bad">
              <strong>The kill switch is pulled.</strong> <Link to="switches/resume?name=global">See what waits</Link>
            </p>
          )}
          {notice && (
            <p class={notice.ok ? "notice good" : "notice bad"} role="status">
              {notice.text}
            </p>
          )}
          <div class="heading">
            <div>
              {up && (
                <Link to={up.to} class="up">
                  {up.label}
                </Link>
              )}
              <h1>{title}</h1>
              {lead && <p class="lead">{lead}</p>}
            </div>
            {actions && <div class="actions">{actions}</div>}
          </div>
          {children}
        </main>
      </body>
    </html>
  );
};

/** A whole page of the cockpit. Read what it needs first: its components do not wait. */
export async function page(c: Visit, heading: Heading, content: Child): Promise<Response> {
  const [status, notice] = await Promise.all([heading.status ?? read(c, showStatus), takeNotice(c)]);
  const whole = (
    <CurrentVisit.Provider value={c}>
      <Layout {...heading} status={status} notice={notice}>
        {content}
      </Layout>
    </CurrentVisit.Provider>
  );
  return c.html(html`<!doctype html>${whole}`);
}
