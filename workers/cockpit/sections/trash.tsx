import { Hono } from "hono";
import { actorLabels } from "../../../core/governance/people.ts";
import { listTrash, restoreFromTrash } from "../../../core/governance/trash.ts";
import { Button } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Pager, Table } from "../ui/lists.tsx";
import { Actor, Badge, Time } from "../ui/text.tsx";
import { paged, read } from "../visit.ts";

const routes = new Hono<InCockpit>().get("/", async (c) => {
  const { ctx } = c.var;
  const { items, next } = await read(c, listTrash, paged(c));
  const labels = await actorLabels(
    ctx,
    items.map(({ trashedBy }) => trashedBy),
  );
  const roles = new Map(ctx.parts("trashables").map(({ kind, role }) => [kind, role]));
  return page(
    c,
    { title: "Trash" },
    <>
      <Table
        rows={items}
        columns={{
          What: ({ label }) => label,
          Kind: ({ kind }) => <Badge state={kind} />,
          Removed: ({ trashedAt }) => <Time at={trashedAt} />,
          By: ({ trashedBy }) => <Actor name={trashedBy} labels={labels} />,
          Actions: ({ kind, id }) => (
            <Button operation={restoreFromTrash} role={roles.get(kind)} fixed={{ kind, id }} submit="Restore" />
          ),
        }}
        empty="The trash is empty. Whatever you remove rests here and can be restored."
      />
      <Pager next={next} />
    </>,
  );
});

export const trash: Section = { path: "trash", label: "Trash", routes };
