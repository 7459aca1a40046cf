import type { Area } from "../base/parts.ts";
import { showCheckup } from "./facts.ts";
import { checkModels } from "./model-call.ts";
import { checkSandbox } from "./seal.ts";
import { checkLinks, draftTestArticle, testArticleApproval, withdrawTestArticle } from "./test-article.ts";
import { sendTestMail } from "./test-mail.ts";

export const checkupArea: Area = {
  operations: [showCheckup, checkLinks, sendTestMail, draftTestArticle],
  tasks: [checkSandbox, checkModels, withdrawTestArticle],
  approvalKinds: [testArticleApproval],
};
