import { targets } from "../../d1/schema/publish.ts";
import type { Area } from "../base/parts.ts";
import { listReleases, retryPublishing } from "./operations.ts";
import { pagesDeploy, pagesProject, pagesPurge } from "./pages-api/effects.ts";
import { publisher } from "./publisher.ts";
import { previewRollback, rollBack } from "./rollback.ts";
import { pagesOnlyDocuments } from "./targets/destination.ts";
import { gitDeploy } from "./targets/git/commit.ts";
import { httpDraft } from "./targets/http/drafts.ts";
import { httpDeploy } from "./targets/http/target.ts";
import { showReleaseLog, showSecret, showTarget, useGit, useHttp, usePages } from "./targets/operations.ts";
import { themeDocument, themeInputs } from "./theme.ts";

export const publishArea: Area = {
  operations: [
    listReleases,
    showReleaseLog,
    previewRollback,
    rollBack,
    retryPublishing,
    showTarget,
    usePages,
    useGit,
    useHttp,
    showSecret,
  ],
  tasks: [publisher],
  documentKinds: [themeDocument, themeInputs, pagesOnlyDocuments],
  effects: [pagesProject, pagesDeploy, pagesPurge, gitDeploy, httpDeploy, httpDraft],
  // Where the deployment's secrets go is never a backup's to say.
  survivors: [() => [{ table: targets, keeps: "table" }]],
};
