import type { Area } from "../base/parts.ts";
import { decideApproval, listApprovals, reopenApproval, showApproval } from "./approvals/operations.ts";
import { approvalSweep } from "./approvals/reminders.ts";
import { listAudit } from "./audit-log.ts";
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
  approvalKinds: [incident, ownerStart, documentChange, documentUpgrade, lessonApproval],
  documentKinds: [settingsDocument, currencyChange, proseDocument, binaryDocument],
  trashables: [trashableDocument, trashableLesson, trashablePerson],
  effects: [ntfyPush],
  channels: [ntfyChannel],
  sweeps: [undeliveredSweep, expirySweep, patienceSweep, approvalSweep, notificationSweep],
};
