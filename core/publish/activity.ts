import type { Context, Write } from "../base/context.ts";
import type { ReportPage } from "./page-formats.ts";
import { plainPages } from "./plain-pages.ts";
import { newChange, type PageKind, queuePage } from "./queue.ts";

export const reportPages: PageKind = {
  ...plainPages("report"),
  optional: (ctx) => !ctx.settings.transparency.enabled,
};

function reportPath(day: string): string {
  return `/agent-activity/${day}/`;
}

/** Puts a day's report under `/agent-activity/`, in place of an earlier one of that day. With transparency off it does nothing. */
export function publishReport(ctx: Context, { day, title, markdown }: ReportPage): Write {
  const content = JSON.stringify({ day, title, markdown });
  const page = { kind: reportPages.kind, path: reportPath(day), subject: day, revision: 1, content };
  return ctx.settings.transparency.enabled && queuePage(ctx, page, newChange());
}
