import type { FC, PropsWithChildren } from "hono/jsx";
import { useVisit } from "../visit.ts";

/** Says that the site's page about the system will show something, unless that page is switched off. */
export const WillBePublic: FC<PropsWithChildren> = ({ children }) =>
  useVisit().var.ctx.settings.transparency.enabled ? (
    <p class="notice warn">{children} will be public: the site shows it on its page about how it works.</p>
  ) : null;
