import type { Context } from "../../base/context.ts";
import { after, MINUTE, nextLocal, within } from "../../base/time.ts";

/** That time, or the end of the quiet hours if it falls within them. */
export function outsideQuietHours({ settings }: Context, time: Date): Date {
  const { quietHours } = settings.notifications;
  return within(time, quietHours, settings.timeZone) ? nextLocal(time, quietHours.to, settings.timeZone) : time;
}

/** When a person should hear of something that is not urgent. */
export function nextDigestAt(ctx: Context): Date {
  return outsideQuietHours(ctx, after(ctx.now(), ctx.settings.notifications.digestMinutes * MINUTE));
}
