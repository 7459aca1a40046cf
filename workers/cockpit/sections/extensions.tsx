import { Hono } from "hono";
import { listExtensions, showExtension } from "../../../core/extensions/area.ts";
import { Form } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Blocks } from "../ui/blocks.tsx";
import { Empty, Table } from "../ui/lists.tsx";
import { Badge, inWords, Link } from "../ui/text.tsx";
import { read, to } from "../visit.ts";

const routes = new Hono<InCockpit>()
  .get("/", async (c) => {
    const { items } = await read(c, listExtensions);
    return page(
      c,
      { title: "Extensions", lead: "Add your own in the project's nightdesk.config.ts." },
      <Table
        rows={items}
        columns={{
          Extension: ({ name }) => <Link to={to`extensions/${name}`}>{inWords(name)}</Link>,
          "What it does": ({ summary }) => summary,
          State: ({ failing }) =>
            failing.length > 0 ? <Badge state={`errors in ${failing.join(", ")}`} tone="bad" /> : "No errors",
        }}
        empty="There is none."
      />,
    );
  })
  .get("/:name", async (c) => {
    const { name, summary, blocks, actions = [] } = await read(c, showExtension, { name: c.req.param("name") });
    const forms = actions.map(({ label, operation, input }) => (
      <Form operation={operation} fixed={input} submit={label} compact />
    ));
    return page(
      c,
      { title: inWords(name), lead: summary, up: { to: "extensions", label: "Extensions" }, actions: forms },
      blocks.length > 0 ? (
        <section class="panel">
          <h2 class="unseen">Contents</h2>
          <Blocks blocks={blocks} />
        </section>
      ) : (
        <Empty>This extension has nothing to show.</Empty>
      ),
    );
  });

export const extensions: Section = { path: "extensions", label: "Extensions", routes };
