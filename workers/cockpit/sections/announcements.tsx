import { Hono } from "hono";
import { showAnnouncementSecret } from "../../../core/announcements/announce.ts";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Empty, Panel } from "../ui/lists.tsx";
import { Link } from "../ui/text.tsx";
import { mayCall, read } from "../visit.ts";

const routes = new Hono<InCockpit>().get("/", async (c) => {
  const { ctx } = c.var;
  const { webhook } = ctx.settings.announcements;
  const shown = webhook && mayCall(ctx, showAnnouncementSecret) ? await read(c, showAnnouncementSecret, {}) : undefined;
  return page(
    c,
    { title: "Announcements", lead: "One signed request tells your social tools of each new article that is live." },
    webhook ? (
      <Panel title={`Sent to ${new URL(webhook).host}`}>
        <p>
          Each is listed in the <Link to="outbox">outbox</Link>. The social <Link to="switches">switch</Link> pauses
          them.
        </p>
        {shown && (
          <details>
            <summary>The secret for checking signatures</summary>
            <code>{shown.secret}</code>
          </details>
        )}
      </Panel>
    ) : (
      <Empty>
        Nothing is announced. Set announcements.webhook in the <Link to="documents">settings</Link>.
      </Empty>
    ),
  );
});

export const announcements: Section = { path: "announcements", label: "Announcements", routes };
