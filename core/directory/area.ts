import type { Area } from "../base/parts.ts";
import { withSuggestions } from "../suggestions/area.ts";
import { addContact, editContact, listContacts, showContact, trashableContact } from "./contact-operations.ts";
import { contactChange, newContact } from "./contact-suggestions.ts";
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
import { newProfile } from "./profiles/new-profile.ts";
import {
  addListing,
  draftProfile,
  editProfile,
  listProfiles,
  publishProfiles,
  showProfile,
  takeDownProfile,
  unlistProfile,
} from "./profiles/operations.ts";
import { profilePages } from "./profiles/removal.ts";
import { profileChange, profileUnlisting } from "./profiles/suggestions.ts";
import { directoryProbes } from "./rounds.ts";
import { addSuppression, liftSuppression, listSuppressions } from "./suppression-operations.ts";
import { adoptSurvivors, directorySurvivors } from "./survivors.ts";
import { directoryTools } from "./tools.ts";

const suggestions = [profileChange, profileUnlisting, newProfile, newContact, contactChange];

export const directoryArea: Area = withSuggestions(suggestions, {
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
    addListing,
    unlistProfile,
    draftProfile,
    takeDownProfile,
  ],
  tools: directoryTools,
  probes: directoryProbes,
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
});
