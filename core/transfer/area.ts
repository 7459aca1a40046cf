import type { Area } from "../base/parts.ts";
import { heldEffect, restoreApproval } from "./backup/approvals.ts";
import { fileNamings } from "./backup/lost-files.ts";
import { createBackup, listBackups, listFiles, openUpload, restoreBackup, showRestore } from "./backup/operations.ts";
import { backupTask } from "./backup/task.ts";
import { exportArticles } from "./export.ts";
import { forgetPages, importPages, importPost, listKnownPages } from "./import/operations.ts";
import { backupHolding } from "./personal-data.ts";
import { portableArticles } from "./portable-article.ts";

export const transferArea: Area = {
  operations: [
    createBackup,
    listBackups,
    listFiles,
    openUpload,
    restoreBackup,
    showRestore,
    exportArticles,
    importPages,
    importPost,
    listKnownPages,
    forgetPages,
  ],
  tasks: [backupTask],
  approvalKinds: [restoreApproval, heldEffect],
  fileNamings,
  personalData: [backupHolding],
  portables: [portableArticles],
};
