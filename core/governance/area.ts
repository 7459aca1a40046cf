import type { Area } from "../base/parts.ts";
import { gatheringSweep } from "./approvals/approval-batches.ts";
import { decideBatch, listInbox } from "./approvals/batch-operations.ts";
import { decideApproval, listApprovals, reopenApproval, showApproval } from "./approvals/operations.ts";
import { approvalSweep } from "./approvals/reminders.ts";
import { listAudit } from "./audit-log.ts";
import { playbookEndsAllowance } from "./autonomy/allowance.ts";
import { allowanceSweep } from "./autonomy/apply.ts";
import { autonomyOffer } from "./autonomy/earn.ts";
import { endAllowance, showAllowances } from "./autonomy/operations.ts";
import { setDisplayName } from "./display-names.ts";
import { binaryDocument, uploadBinary } from "./documents/binaries.ts";
import { settingsDocument } from "./documents/check.ts";
import { currencyChange } from "./documents/currency.ts";
import { proseDocument } from "./documents/figures.ts";
import {
  documentHistory,
  listDocuments,
  rollBackDocument,
  saveDocument,
  showDocument,
  trashableDocument,
} from "./documents/operations.ts";
import { documentChange } from "./documents/save.ts";
import { changeSettings } from "./documents/settings.ts";
import { documentUpgrade, offerDocuments } from "./documents/upgrade.ts";
import { addLesson, findLessons, lessonApproval, listLessons, trashableLesson, writeLesson } from "./lessons.ts";
import { notificationSweep } from "./notifications/notify.ts";
import { ntfyChannel, ntfyPush } from "./notifications/ntfy.ts";
import { addOwner, ownerStart } from "./owners.ts";
import { listPeople, setPerson, trashablePerson } from "./people.ts";
import { listTrash, putInTrash, restoreFromTrash } from "./trash.ts";
import { expirySweep, incident, patienceSweep } from "./troubles/incident.ts";
import { undeliveredSweep } from "./troubles/undelivered.ts";

export const governanceArea: Area = {
  operations: [
    listApprovals,
    showApproval,
    decideApproval,
    reopenApproval,
    listInbox,
    decideBatch,
    showAllowances,
    endAllowance,
    listDocuments,
    showDocument,
    documentHistory,
    saveDocument,
    changeSettings,
    uploadBinary,
    rollBackDocument,
    offerDocuments,
    addLesson,
    writeLesson,
    findLessons,
    listLessons,
    addOwner,
    listPeople,
    setPerson,
    setDisplayName,
    listTrash,
    putInTrash,
    restoreFromTrash,
    listAudit,
  ],
  approvalKinds: [incident, ownerStart, documentChange, documentUpgrade, lessonApproval, autonomyOffer],
  documentKinds: [settingsDocument, currencyChange, proseDocument, binaryDocument, playbookEndsAllowance],
  trashables: [trashableDocument, trashableLesson, trashablePerson],
  effects: [ntfyPush],
  channels: [ntfyChannel],
  sweeps: [
    undeliveredSweep,
    expirySweep,
    patienceSweep,
    allowanceSweep,
    gatheringSweep,
    approvalSweep,
    notificationSweep,
  ],
};
