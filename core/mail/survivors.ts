import { ne, or } from "drizzle-orm";
import { contacts } from "../../d1/schema/directory.ts";
import { inboundMails, outboundMails, threads } from "../../d1/schema/mail.ts";
import type { Survivor } from "../../d1/swap.ts";

/** A restore takes back no mail. Only an outreach draft goes with the contact that it was written for. */
export function mailSurvivors(): Survivor[] {
  return [
    { table: threads, keeps: "rows" },
    { table: inboundMails, keeps: "rows" },
    {
      table: outboundMails,
      keeps: "rows",
      where: or(ne(outboundMails.state, "draft"), ne(outboundMails.purpose, "outreach")),
    },
    {
      table: contacts,
      keeps: "highest",
      columns: [contacts.attempts, contacts.lastMailAt, contacts.repliedAt, contacts.heldUntil],
    },
  ];
}
