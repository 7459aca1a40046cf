import { outbox } from "../../d1/schema/outbox.ts";
import type { Area } from "../base/parts.ts";
import { heldEffect, restoreApproval } from "./backup/approvals.ts";
import { fileNamings } from "./backup/lost-files.ts";
import { createBackup, listBackups, listFiles, openUpload, restoreBackup, showRestore } from "./backup/operations.ts";
import { baseSurvivors } from "./backup/survivors.ts";
import { backupTask, restoreSweep } from "./backup/task.ts";
import { exportArticles } from "./export.ts";
import { forgetPages, importPages, importPost, listKnownPages } from "./import/operations.ts";
import { backupHolding, deleteBackup } from "./personal-data.ts";
import { portableArticles } from "./portable-article.ts";
import { archiveApproval, proposePosts } from "./posts/approval.ts";
import { addPostImage } from "./posts/images.ts";
import { listPosts, postPages, takeDownPost } from "./posts/operations.ts";
import { stagePosts } from "./posts/staging.ts";

export const transferArea: Area = {
  operations: [
    createBackup,
    listBackups,
    deleteBackup,
    listFiles,
    openUpload,
    restoreBackup,
    showRestore,
    exportArticles,
    importPages,
    importPost,
    listKnownPages,
    forgetPages,
    addPostImage,
    stagePosts,
    proposePosts,
    listPosts,
    takeDownPost,
  ],
  pageKinds: [postPages],
  tasks: [backupTask],
  sweeps: [restoreSweep],
  survivors: [baseSurvivors],
  survivingSubjects: [outbox],
  approvalKinds: [restoreApproval, heldEffect, archiveApproval],
  fileNamings,
  personalData: [backupHolding],
  portables: [portableArticles],
};
