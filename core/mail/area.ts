import { inboundMails, outboundMails } from "../../d1/schema/mail.ts";
import type { Area } from "../base/parts.ts";
import { mailSettingsDocument, outreachSchedule, templateDocument } from "./documents.ts";
import { mailAttention } from "./inbound/attention.ts";
import { mailChange } from "./inbound/change.ts";
import { inboundRoutine } from "./inbound/handler.ts";
import { inboundSweep, mailRetention } from "./inbound/receive.ts";
import { releaseThread, settleReceived, takeThread, writeInThread } from "./operations/by-hand.ts";
import { listSent, mailStatus, testSmtp } from "./operations/sending.ts";
import { listReceived, listThreads, showReceived, showThread } from "./operations/threads.ts";
import { mailAlert, mailChannel } from "./outbound/channel.ts";
import { mailDraft } from "./outbound/drafts.ts";
import { dropDraftsTo } from "./outbound/recall.ts";
import { mailEffect } from "./outbound/send.ts";
import { outreachRoutine } from "./outreach/sender.ts";
import { bouncedForGood, whyOutreachEnded } from "./outreach/stops.ts";
import { mailHolding, ownAddresses } from "./personal-data.ts";
import { mailSurvivors } from "./survivors.ts";

export const mailArea: Area = {
  operations: [
    mailStatus,
    listReceived,
    showReceived,
    settleReceived,
    listSent,
    testSmtp,
    listThreads,
    showThread,
    takeThread,
    releaseThread,
    writeInThread,
  ],
  effects: [mailEffect, mailAlert],
  channels: [mailChannel],
  routines: [inboundRoutine, outreachRoutine],
  approvalKinds: [mailDraft, mailAttention, mailChange],
  sweeps: [inboundSweep, mailRetention],
  documentKinds: [mailSettingsDocument, templateDocument, outreachSchedule],
  mailChecks: [whyOutreachEnded],
  outreachStops: [bouncedForGood],
  suppressionListeners: [dropDraftsTo],
  personalData: [mailHolding],
  ownAddresses: [ownAddresses],
  survivors: [mailSurvivors],
  survivingSubjects: [inboundMails, outboundMails],
};
