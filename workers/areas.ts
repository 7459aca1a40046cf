import { announcementsArea } from "../core/announcements/area.ts";
import type { Area } from "../core/base/parts.ts";
import { chatArea } from "../core/chat/area.ts";
import { checkupArea } from "../core/checkup/area.ts";
import { corpusArea } from "../core/corpus/area.ts";
import { directoryArea } from "../core/directory/area.ts";
import { editorialArea } from "../core/editorial/area.ts";
import { updatesArea } from "../core/editorial/updates/area.ts";
import { extensionsArea } from "../core/extensions/area.ts";
import { governanceArea } from "../core/governance/area.ts";
import { interviewsArea } from "../core/interviews/area.ts";
import { mailArea } from "../core/mail/area.ts";
import { modelArea } from "../core/model/area.ts";
import { outboxArea } from "../core/outbox/area.ts";
import { overviewArea } from "../core/overview/area.ts";
import { ownPagesArea } from "../core/own-pages/area.ts";
import { proposalsArea } from "../core/proposals/area.ts";
import { publishArea } from "../core/publish/area.ts";
import { runsArea } from "../core/runs/area.ts";
import { triesArea } from "../core/runs/tries/operations.ts";
import { librarySuggestionsArea } from "../core/suggestions/library.ts";
import { transferArea } from "../core/transfer/area.ts";
import { transparencyArea } from "../core/transparency/area.ts";
import { watchArea } from "../core/watch/area.ts";
import { workArea } from "../core/work/area.ts";

/** The whole product: every operation, task, effect and approval kind comes from one of these. */
export const areas: Area[] = [
  outboxArea,
  governanceArea,
  modelArea,
  runsArea,
  triesArea,
  workArea,
  corpusArea,
  librarySuggestionsArea,
  publishArea,
  editorialArea,
  updatesArea,
  ownPagesArea,
  directoryArea,
  mailArea,
  transparencyArea,
  interviewsArea,
  proposalsArea,
  extensionsArea,
  announcementsArea,
  watchArea,
  overviewArea,
  chatArea,
  transferArea,
  checkupArea,
];
