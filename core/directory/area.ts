import type { Area } from "../base/parts.ts";
import { addContact, editContact, listContacts, showContact, trashableContact } from "./contact-operations.ts";
import { batchHolding, batchLeftovers } from "./erasure/batches.ts";
import { contactHolding, contactRetention, organisationLeftovers, releaseLeftovers } from "./erasure/directory.ts";
import { eraseAfterRestore, eraseTakenDown, erasureSweep } from "./erasure/erase.ts";
import { libraryHolding } from "./erasure/library.ts";
import {
  closeErasure,
  eraseContact,
  eraseOrganisation,
  exportContact,
  listErasures,
  reapplyErasures,
  repeatErasure,
  showErasure,
} from "./erasure/operations.ts";
import { exportDirectory } from "./export.ts";
import { importContacts } from "./import/operation.ts";
import { unansweredDuplicates } from "./organisations/duplicates.ts";
import {
  editRecord,
  listDuplicates,
  mergeRecords,
  revertRecord,
  separateRecords,
  showOrganisation,
} from "./organisations/operations.ts";
import { directoryUpgrade } from "./organisations/upgrade.ts";
import { listingSweep } from "./profiles/bulk.ts";
import { profileDrafter } from "./profiles/drafter.ts";
import {
  draftProfile,
  editProfile,
  listProfiles,
  publishProfiles,
  showProfile,
  takeDownProfile,
} from "./profiles/operations.ts";
import { profilePages } from "./profiles/removal.ts";
import { profileApproval } from "./profiles/review.ts";
import { addSuppression, liftSuppression, listSuppressions } from "./suppression-operations.ts";
import { adoptSurvivors, directorySurvivors } from "./survivors.ts";

export const directoryArea: Area = {
  operations: [
    addContact,
    importContacts,
    listContacts,
    showContact,
    editContact,
    exportContact,
    eraseContact,
    eraseOrganisation,
    listErasures,
    showErasure,
    repeatErasure,
    closeErasure,
    reapplyErasures,
    exportDirectory,
    addSuppression,
    liftSuppression,
    listSuppressions,
    showOrganisation,
    editRecord,
    revertRecord,
    listDuplicates,
    mergeRecords,
    separateRecords,
    listProfiles,
    showProfile,
    publishProfiles,
    editProfile,
    draftProfile,
    takeDownProfile,
  ],
  approvalKinds: [profileApproval],
  pageKinds: [profilePages],
  routines: [profileDrafter],
  personalData: [contactHolding, libraryHolding, batchHolding],
  erasedSubjects: [organisationLeftovers, releaseLeftovers, batchLeftovers],
  takedownListeners: [eraseTakenDown],
  sweeps: [contactRetention, directoryUpgrade, listingSweep, erasureSweep],
  worklistSources: [unansweredDuplicates],
  trashables: [trashableContact],
  survivors: [directorySurvivors],
  afterRestore: [adoptSurvivors, eraseAfterRestore],
};
