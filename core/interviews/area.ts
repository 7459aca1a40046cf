import { interviews } from "../../d1/schema/interviews.ts";
import type { Area } from "../base/parts.ts";
import { interviewListeners } from "./answers/listeners.ts";
import { interviewSources } from "./article.ts";
import { interviewFigures, stalledInterviews } from "./figures.ts";
import { linksToGonePage, recallMailAbout } from "./gone-pages.ts";
import { interviewFlow } from "./interviews.ts";
import { confirmingMails, disarmAllLinks } from "./links.ts";
import { listBacklinks } from "./mentions/backlinks.ts";
import { mentionNotifier } from "./mentions/notifier.ts";
import {
  answerInterview,
  listInterviews,
  resumeInterview,
  showInterview,
  startInterview,
  withdrawInterview,
} from "./operations.ts";
import { articleLeftovers, interviewHolding } from "./personal-data.ts";
import { logoApproval } from "./pictures.ts";
import { interviewRoutine } from "./pipeline.ts";
import { hasBeenInterviewed, lookAfterHold, lookAfterOptOut } from "./reach.ts";
import { interviewResearchProbe, submitNotes } from "./stages/research.ts";
import { catchUpWithSite, interviewSurvivors } from "./survivors.ts";
import { interviewSweep } from "./watch.ts";
import { keepWithdrawn } from "./withdrawal.ts";

export const interviewsArea: Area = {
  operations: [
    listInterviews,
    showInterview,
    startInterview,
    answerInterview,
    resumeInterview,
    withdrawInterview,
    submitNotes,
    listBacklinks,
  ],
  probes: [interviewResearchProbe],
  routines: [interviewRoutine],
  tasks: [mentionNotifier],
  flows: [interviewFlow],
  sweeps: [interviewSweep],
  approvalKinds: [logoApproval],
  replyListeners: interviewListeners,
  unsearchedSources: [interviewSources],
  secretLinks: [confirmingMails],
  mailChecks: [linksToGonePage],
  outreachStops: [hasBeenInterviewed],
  suppressionListeners: [lookAfterOptOut],
  waiters: [lookAfterHold],
  takedownListeners: [recallMailAbout],
  afterRestore: [catchUpWithSite, keepWithdrawn, disarmAllLinks],
  personalData: [interviewHolding],
  erasedSubjects: [articleLeftovers],
  publicFigures: interviewFigures,
  worklistSources: [stalledInterviews],
  survivors: [interviewSurvivors],
  survivingSubjects: [interviews],
};
