import { expect, test } from "vitest";
import { partsOf } from "../../core/base/parts.ts";
import { areas } from "../../workers/areas.ts";
import { migratedFormat2 } from "../transfer/format-2.ts";

const changes = { city: "Thun", text: null, fields: { size: 3 } };
const evidence = [{ quote: "We are in Thun.", url: "https://mill.example/" }];
const idea = { title: "Night buses", angle: "Do they pay?" };
const proposing = (plan: object) => ({ id: "pr_1", text: "Words", url: null, reason: "Why", plan });
const page = (about: string, subject: string) => ({ about, subject });

const OLD: [kind: string, payload: object, converted: object][] = [
  [
    "profile",
    { id: "org_1", name: "Mill", by: "token", changes, evidence },
    {
      operation: "profile_edit",
      input: { id: "org_1", ...changes },
      by: "token",
      evidence,
      after: { city: "Thun", text: "" },
    },
  ],
  [
    "rename",
    { id: "a_1", slug: "new", title: "T" },
    { operation: "article_rename", input: { id: "a_1", slug: "new" } },
  ],
  ["idea", idea, { operation: "topic_add", input: idea, after: idea }],
  [
    "proposal",
    proposing({ does: "add-topic", fields: { ...idea, desk: "studies" } }),
    { text: "Words", page: null, suggestion: { operation: "topic_add", input: idea } },
  ],
  [
    "proposal",
    proposing({ does: "add-profile", fields: { name: "Mill" } }),
    { suggestion: { operation: "profile_add", input: { name: "Mill" } } },
  ],
  [
    "proposal",
    proposing({ does: "correct-profile", subject: "org_1", fields: changes }),
    { page: page("profile", "org_1"), suggestion: { operation: "profile_edit", input: { id: "org_1", ...changes } } },
  ],
  [
    "proposal",
    proposing({ does: "by-hand", subject: "a_1", about: "article" }),
    { page: page("article", "a_1"), suggestion: null },
  ],
  ["proposal", proposing({ does: "by-hand", subject: null, about: null }), { page: null, suggestion: null }],
];

test("what waited in an older format is a suggestion that its kind can read and carry out", async () => {
  const db = await migratedFormat2((old) => {
    const insert =
      old.prepare(`insert into approvals (owner_id, id, kind, subject, title, payload, hash, urgent, state, created_at)
      values ('main', ?1, ?2, ?1, 'A title', ?3, '', 0, 'open', 0)`);
    for (const [n, [kind, payload]] of OLD.entries()) insert.run(`old_${n}`, kind, JSON.stringify(payload));
  });
  for (const [n, [kind, , converted]] of OLD.entries()) {
    const { payload } = db.prepare("select payload from approvals where id = ?").get(`old_${n}`);
    const read: any = partsOf(areas, "approvalKinds")
      .find((one) => one.kind === kind)
      .payload.parse(JSON.parse(String(payload)));
    expect(read).toMatchObject(converted);
    const { operation, input } = read.suggestion ?? read;
    if (operation)
      partsOf(areas, "suggestionKinds")
        .find((one) => one.operation === operation)
        .input.parse(input);
  }
});
