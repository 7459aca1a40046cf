import { Hono } from "hono";
import {
  articleHistory,
  editArticle,
  listArticles,
  showArticle,
  takeDownArticle,
} from "../../../core/editorial/operations.ts";
import { renameArticle } from "../../../core/editorial/rename.ts";
import { isPublished, republishArticle, unpublishArticle } from "../../../core/editorial/unpublish.ts";
import { listApprovals } from "../../../core/governance/approvals/operations.ts";
import { actorLabels } from "../../../core/governance/people.ts";
import { putInTrash } from "../../../core/governance/trash.ts";
import { ARTICLE_STATES } from "../../../d1/schema/editorial.ts";
import { Button, Form } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Blocks, Diff } from "../ui/blocks.tsx";
import { Facts, Pager, Panel, Table, Tabs } from "../ui/lists.tsx";
import { Actor, Badge, Link, SiteLink, Time } from "../ui/text.tsx";
import { mayCall, numberIn, paged, read, textIn, to } from "../visit.ts";
import { STAGE_WORDS } from "./editorial.tsx";

const routes = new Hono<InCockpit>();

routes.get("/", async (c) => {
  const { items, next } = await read(c, listArticles, { state: textIn(c, "state"), ...paged(c) });
  return page(
    c,
    { title: "Articles" },
    <>
      <Tabs name="state" options={["", ...ARTICLE_STATES]} />
      <Table
        rows={items}
        columns={{
          Title: ({ id, title }) => <Link to={to`articles/${id}`}>{title}</Link>,
          State: ({ state }) => <Badge state={state} />,
          Category: ({ category }) => category,
          Published: ({ publishedAt }) => <Time at={publishedAt} otherwise="" />,
        }}
        empty={
          <>
            No article here. The agent writes them from your <Link to="sources">sources</Link>.
          </>
        }
      />
      <Pager next={next} />
    </>,
  );
});

routes.get("/:id", async (c) => {
  const article = await read(c, showArticle, { id: c.req.param("id"), revision: numberIn(c, "revision") });
  const { id, state, shown, revision, stage } = article;
  const [history, open] = await Promise.all([
    read(c, articleHistory, { id, ...paged(c) }),
    read(c, listApprovals, { subject: id, limit: 1 }),
  ]);
  const labels = await actorLabels(
    c.var.ctx,
    history.items.map(({ author }) => author),
  );
  const published = await isPublished(c.var.ctx, article.slug);
  const actions = (
    <>
      {open.items.map((approval) => (
        <Link to={to`approvals/${approval.id}`} class="button primary">
          Decide in the inbox
        </Link>
      ))}
      {state !== "down" && mayCall(c.var.ctx, editArticle) && (
        <Link to={to`articles/${id}/edit`} class="button">
          Edit
        </Link>
      )}
      {article.view.actions?.map(({ label, operation, input }) => (
        <Form operation={operation} fixed={input} submit={label} compact />
      ))}
      {published && article.publishedAt && (
        <Form operation={renameArticle} fixed={{ id }} submit="Change its address" compact />
      )}
      {published && (
        <Form operation={unpublishArticle} fixed={{ id }} folded="Back to draft…" submit="Take it off the site">
          <p>You can publish it again later. Links to it in other articles become text, and stay so.</p>
        </Form>
      )}
      {state === "draft" && <Button operation={republishArticle} fixed={{ id }} submit="Publish again" />}
      {state !== "down" && (
        <Form
          operation={takeDownArticle}
          fixed={{ id }}
          folded="Take down…"
          submit="Take it down for good"
          tone="danger"
        />
      )}
      {["rejected", "draft", "down"].includes(state) && (
        <Button operation={putInTrash} fixed={{ kind: "article", id }} submit="Move to the trash" next="articles" />
      )}
    </>
  );
  return page(
    c,
    { title: article.title, up: { to: "articles", label: "Articles" }, actions },
    <>
      {article.publishing && <p class="notice warn">Not on the site yet: {article.publishing}</p>}
      <Facts
        of={{
          State: <Badge state={state} />,
          Stage: stage && stage !== "cleared" && <Link to={to`topics/${id}`}>{STAGE_WORDS[stage]}</Link>,
          Category: article.category,
          Published: article.publishedAt && <Time at={article.publishedAt} />,
          Site: state === "live" && <SiteLink url={article.url}>View on the site</SiteLink>,
          "Written in": article.runId && <Link to={to`runs/${article.runId}`}>this run</Link>,
        }}
      />
      {textIn(c, "revision") && shown > 1 && (
        <Panel title={`What revision ${shown} changed`}>
          <Diff diff={article.diff} />
        </Panel>
      )}
      <Panel title={shown === revision ? "Preview" : `Revision ${shown} of ${revision}`}>
        <Blocks blocks={article.view.blocks} />
      </Panel>
      <Panel title="Revisions">
        <Table
          rows={history.items}
          columns={{
            Revision: ({ number }) => <Link to={to`articles/${id}?revision=${number}`}>Revision {number}</Link>,
            By: ({ author }) => <Actor name={author} labels={labels} />,
            When: ({ createdAt }) => <Time at={createdAt} />,
            Note: ({ note }) => note,
          }}
          empty="No earlier revision."
        />
        <Pager next={history.next} />
      </Panel>
    </>,
  );
});

routes.get("/:id/edit", async (c) => {
  const { id, title, revision, view } = await read(c, showArticle, { id: c.req.param("id") });
  return page(
    c,
    {
      title: "Edit the article",
      lead: "The guards check it when you save, and each changed claim goes through the fact check again.",
      up: { to: to`articles/${id}`, label: title },
    },
    <Form
      operation={editArticle}
      fixed={{ id, revision }}
      fields={{
        text: { value: view.editable, rows: 24, hint: "" },
        note: { label: "What you changed" },
        correction: { label: "Correction notice" },
      }}
      submit="Save"
      next={to`articles/${id}`}
      tone="primary"
    />,
  );
});

export const articles: Section = { path: "articles", label: "Articles", routes };
