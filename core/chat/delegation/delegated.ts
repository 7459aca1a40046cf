import { cockpitUrl, type Operation } from "../../base/operation.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { listFeeds } from "../../corpus/feed-operations.ts";
import { readStoredSource } from "../../corpus/reading-tools.ts";
import { searchSources } from "../../corpus/search/operations.ts";
import { listSources, showSource } from "../../corpus/source-operations.ts";
import { editArticle, findArticles, listArticles, showArticle } from "../../editorial/operations.ts";
import { GATES } from "../../editorial/pipeline/assignments.ts";
import {
  addTopic,
  dropAssignment,
  listAssignments,
  retryAssignment,
  showAssignment,
  writeAssignment,
} from "../../editorial/pipeline/operations.ts";
import { findApproval } from "../../governance/approvals/decide.ts";
import { listApprovals, showApproval } from "../../governance/approvals/operations.ts";
import { findLessons } from "../../governance/lessons.ts";
import { listSent, mailStatus } from "../../mail/operations/sending.ts";
import { showCosts } from "../../model/area.ts";
import { listOutbox } from "../../outbox/area.ts";
import { listReleases } from "../../publish/operations.ts";
import { listRuns, showRun } from "../../runs/operations/runs.ts";
import { showStatus } from "../../runs/operations/status.ts";
import { listSwitches } from "../../runs/operations/switches.ts";
import { listTasks, runTask } from "../../runs/operations/tasks.ts";

// What a model may do outside a playbook's session, in the name of a person or a token. None of it decides anything.

export const READS: Operation[] = [
  showStatus,
  searchSources,
  readStoredSource,
  showSource,
  listSources,
  listFeeds,
  findArticles,
  listArticles,
  showArticle,
  listAssignments,
  showAssignment,
  listApprovals,
  listTasks,
  listRuns,
  listSwitches,
  listReleases,
  showCosts,
  findLessons,
];

/** For the desk chat alone, since an MCP client may have the web at hand. */
export const PRIVATE_READS: Operation[] = [showApproval, showRun, listOutbox, mailStatus, listSent];

/** In place of `approval_show` for MCP, since other approvals hold mail and contacts. */
export const showArticleGate: typeof showApproval = {
  ...showApproval,
  summary: "Show a gate of a topic or an article, with its evidence.",
  async run(ctx, input) {
    const found = await findApproval(ctx, input.id);
    return refused(found) || Object.values<string>(GATES).includes(found.kind.kind)
      ? showApproval.run(ctx, input)
      : refusal("FORBIDDEN", `Only an article's gates are shown here. See ${cockpitUrl(ctx, `approvals/${input.id}`)}`);
  },
};

/** For MCP. A desk chat only proposes. */
export const WRITES: Operation[] = [addTopic, writeAssignment, editArticle, retryAssignment, dropAssignment, runTask];

/** Those of them that overwrite or give up something. */
export const DESTRUCTIVE: Operation[] = [editArticle, dropAssignment];
