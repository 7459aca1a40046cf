import type { Answerer } from "../stand-ins/anthropic/answerer.ts";
import { chatRoles } from "./chat.ts";
import { checkupRoles } from "./checkup.ts";
import type { Role } from "./conversation.ts";
import { corpusRoles } from "./corpus.ts";
import { factCheckRoles } from "./fact-checker.ts";
import { interviewsRoles } from "./interviews.ts";
import { mailRoles } from "./mail.ts";
import { newsScout, newsWriter } from "./news.ts";
import { shortener } from "./shortening.ts";
import { siteRoles } from "./site.ts";
import { studyRoles } from "./studies.ts";
import { updateRoles } from "./updates.ts";
import { upkeepRoles } from "./upkeep.ts";
import { watchRoles } from "./watch.ts";
import { withoutRules } from "./without-rules.ts";

const ROLES: Role[] = [
  shortener,
  // Before the researchers, who are known by tools that the refresher has too.
  ...upkeepRoles,
  ...checkupRoles,
  ...chatRoles,
  ...watchRoles,
  ...interviewsRoles,
  ...corpusRoles,
  newsWriter,
  newsScout,
  ...updateRoles,
  ...studyRoles,
  ...factCheckRoles,
  ...mailRoles,
  ...siteRoles,
];

/** The model of a rehearsal: simple rules, applied to what the request holds. */
export const rehearse: Answerer = (request) =>
  (ROLES.find((role) => role.plays(request))?.answer ?? withoutRules)(request);
