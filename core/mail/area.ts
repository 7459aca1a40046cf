import type { Area } from "../base/parts.ts";
import { mailSettingsDocument, outreachSchedule, templateDocument } from "./documents.ts";
import { mailAttention } from "./inbound/attention.ts";
import { inboundRoutine } from "./inbound/handler.ts";
import { inboundSweep, mailRetention } from "./inbound/receive.ts";
import { listSent, mailStatus, testSmtp } from "./operations/sending.ts";
import {
  listReceived,
  listThreads,
  releaseThread,
  settleReceived,
  showReceived,
  showThread,
  takeThread,
  writeInThread,
} from "./operations/threads.ts";
import { mailAlert, mailChannel } from "./outbound/channel.ts";
import { mailDraft } from "./outbound/drafts.ts";
import { mailEffect } from "./outbound/send.ts";
import { outreachRoutine } from "./outreach/sender.ts";
import { mailHolding, ownAddresses } from "./personal-data.ts";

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
  approvalKinds: [mailDraft, mailAttention],
  sweeps: [inboundSweep, mailRetention],
  documentKinds: [mailSettingsDocument, templateDocument, outreachSchedule],
  personalData: [mailHolding],
  ownAddresses: [ownAddresses],
};
