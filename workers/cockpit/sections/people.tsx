import { Hono } from "hono";
import { setDisplayName } from "../../../core/governance/display-names.ts";
import { listPeople, setPerson } from "../../../core/governance/people.ts";
import { putInTrash } from "../../../core/governance/trash.ts";
import { Button, Form } from "../forms/form.tsx";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Pager, Table } from "../ui/lists.tsx";
import { Badge } from "../ui/text.tsx";
import { paged, read } from "../visit.ts";

const routes = new Hono<InCockpit>().get("/", async (c) => {
  const { items, next } = await read(c, listPeople, paged(c));
  const lead =
    "A viewer reads. An editor also decides and operates. An admin also changes documents and people, and resumes.";
  const hint = "A mail address, or a service token's client id. Cloudflare Access must let it in as well.";
  const actions = (
    <>
      <Form
        operation={setDisplayName}
        fields={{ name: {}, url: { label: "Link" } }}
        folded="Your display name…"
        submit="Save"
      />
      <Form
        operation={setPerson}
        fields={{ identity: { label: "Who", hint }, role: {} }}
        adds
        folded="Add a person…"
        submit="Give this role"
        tone="primary"
      />
    </>
  );
  return page(
    c,
    { title: "People", lead, actions },
    <>
      <Table
        rows={items}
        columns={{
          Who: ({ identity }) => identity,
          "Display name": ({ name }) => name,
          Role: ({ role }) => <Badge state={role} />,
          Actions: ({ id, identity, role }) => (
            <>
              <Form
                operation={setPerson}
                fixed={{ identity }}
                fields={{ role: { value: role } }}
                folded="Change role…"
                submit="Change"
              />
              <Button operation={putInTrash} role="admin" fixed={{ kind: "person", id }} submit="Remove" />
            </>
          ),
        }}
        empty="Nobody else has a role."
      />
      <Pager next={next} />
    </>,
  );
});

export const people: Section = { path: "people", label: "People", routes };
