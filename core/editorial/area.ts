import { and, eq, isNull, ne } from "drizzle-orm";
import { articles } from "../../d1/schema/editorial.ts";
import { pages } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import type { Area } from "../base/parts.ts";
import { refusal } from "../base/refusal.ts";
import { storedSettingsSchema } from "../base/settings/settings.ts";
import { readYaml } from "../base/yaml-document.ts";
import type { DocumentKind } from "../governance/documents/documents.ts";
import { trashableRows } from "../governance/trash.ts";
import { withSuggestions } from "../suggestions/area.ts";
import { flowSweep } from "../work/driver.ts";
import { articlePages } from "./article-pages.ts";
import { previewEdit } from "./edit-preview.ts";
import { evaluate, showEvaluation } from "./fact-check/evaluation.ts";
import { articlePath } from "./format/article-file.ts";
import { entryApproval, shippedApproval } from "./glossary/approvals.ts";
import { entryFlow } from "./glossary/flow.ts";
import { addEntry, editEntry, listEntries, offerTerms, showEntry, trashableEntry } from "./glossary/operations.ts";
import { glossaryRecheck } from "./glossary/recheck.ts";
import { proImage, regenerateImage, uploadImage } from "./images/operations.ts";
import { newsProbe, submitArticle } from "./news.ts";
import {
  articleCosts,
  articleHistory,
  editArticle,
  findArticles,
  listArticles,
  showArticle,
  takeDownArticle,
} from "./operations.ts";
import { clearance } from "./pipeline/clearance.ts";
import { trashableTopic } from "./pipeline/drop.ts";
import { gates } from "./pipeline/gates.ts";
import { articleFlow, articleSweep } from "./pipeline/moves.ts";
import {
  addTopic,
  dropAssignment,
  hurryAssignment,
  listAssignments,
  retryAssignment,
  scheduleArticle,
  showAssignment,
  writeAssignment,
} from "./pipeline/operations.ts";
import { referenceUpdate } from "./pipeline/recheck.ts";
import { citingArticles } from "./pipeline/retractions.ts";
import { researchAgain } from "./pipeline/send-back.ts";
import { pushDraft, siteDrafts } from "./pipeline/site-drafts.ts";
import { followListing, trustSite } from "./pipeline/trust.ts";
import { aliasPages, renameArticle } from "./rename.ts";
import { factChecker } from "./roles/fact-checker.ts";
import { illustrator } from "./roles/illustrator.ts";
import { planner } from "./roles/planner.ts";
import { polisher } from "./roles/polisher.ts";
import { researchProbe, submitResearch } from "./roles/researcher.ts";
import { writer } from "./roles/writer.ts";
import { offerStories, scoutProbe } from "./scout.ts";
import { editorialSuggestions } from "./suggestions.ts";
import { eachArticle, editorialTools } from "./tools.ts";
import { republishArticle, unpublishArticle } from "./unpublish.ts";

const trashableArticle = trashableRows(articles, {
  kind: "article",
  role: "editor",
  label: (article) => article.title,
  async also(ctx, { slug, state }) {
    const onSite = await ctx.store.count(
      pages,
      and(eq(pages.path, articlePath(slug)), among(pages.state, ["live", "queued", "failed"])),
    );
    if (onSite > 0) return refusal("IN_USE", "It is on the site, or on its way there. Take it down first.");
    if (state === "waiting") return refusal("IN_USE", "It waits for approval. Reject it first.");
    if (state === "working" || state === "scheduled") return refusal("IN_USE", "It is under way. Drop it first.");
  },
});

/** The settings must keep every category that an article is in. */
const categoriesInUse: DocumentKind = {
  matches: /^settings\.yaml$/,
  problems: () => [],
  async conflicts(ctx, body) {
    const { value, problemAt } = readYaml(body, storedSettingsSchema);
    const where = and(isNull(articles.trashedAt), ne(articles.state, "down"));
    const used = await ctx.store.pick(
      articles,
      { category: articles.category },
      { where, groupBy: [articles.category] },
    );
    return used
      .filter(({ category }) => !value?.site.categories.some(({ slug }) => slug === category))
      .map(({ category }) =>
        problemAt(["site", "categories"], `articles are in ${category}. Keep it, or move them first.`),
      );
  },
};

export const editorialArea: Area = withSuggestions(editorialSuggestions, {
  listingListeners: [followListing],
  operations: [
    findArticles,
    submitArticle,
    listArticles,
    showArticle,
    articleHistory,
    previewEdit,
    editArticle,
    renameArticle,
    unpublishArticle,
    republishArticle,
    takeDownArticle,
    pushDraft,
    articleCosts,
    scheduleArticle,
    addTopic,
    listAssignments,
    showAssignment,
    writeAssignment,
    retryAssignment,
    hurryAssignment,
    researchAgain,
    dropAssignment,
    submitResearch,
    offerStories,
    trustSite,
    regenerateImage,
    uploadImage,
    evaluate,
    showEvaluation,
    listEntries,
    showEntry,
    addEntry,
    editEntry,
    offerTerms,
  ],
  approvalKinds: [...gates, proImage, entryApproval, shippedApproval],
  tools: editorialTools,
  probes: [newsProbe, scoutProbe, researchProbe, eachArticle],
  routines: [planner, writer, polisher, factChecker, illustrator],
  tasks: [clearance, siteDrafts, glossaryRecheck, referenceUpdate],
  flows: [articleFlow, entryFlow],
  sweeps: [articleSweep, flowSweep(entryFlow)],
  retractionWatchers: [citingArticles],
  pageKinds: [articlePages, aliasPages],
  trashables: [trashableArticle, trashableTopic, trashableEntry],
  documentKinds: [categoriesInUse],
});
