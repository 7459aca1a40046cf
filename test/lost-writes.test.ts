import { expect, test } from "vitest";
import { startMailDesk } from "./support/mail.ts";

test.each(["requests", "replies"] as const)(
  "when D1 and R2 lose the %s of all writes once, nothing is bought, counted or sent twice, and nothing fails",
  async (losing) => {
    const desk = await startMailDesk({ sample: true, publisher: true, settings: { articles: { perDay: 1 } } });
    await desk.stack.control({ losing });
    await desk.writeIn("ada@reader.example", "Does an interview cost anything?");
    await desk.run("content-engine");

    const [{ slug }] = await desk.list("article_list", { state: "live" });
    expect((await desk.visit(`/articles/${slug}/`)).status).toBe(200);
    expect(desk.mailbox.to("ada@reader.example")).toHaveLength(1);
    expect(await desk.sql("select id, state from outbox where state != 'done' or attempts != 1")).toEqual([]);
    expect(await desk.sql("select id, summary from runs where attempt > 1 or state not in ('done', 'idle')")).toEqual(
      [],
    );
    expect(await desk.sql("select 1 from charges where model like 'claude%'")).toHaveLength(
      desk.outside.model.calls.length,
    );
    expect(await desk.sql("select used from tallies where name = 'mail:sent'")).toEqual([{ used: 1 }]);
    expect(await desk.sql("select result from audit where action = 'task_run'")).toEqual([{ result: "OK" }]);
    expect(desk.logged).toEqual([]);
  },
);

test("the ids of applied batches go after ten minutes", async () => {
  const desk = await startMailDesk();
  await desk.drain();
  const aged = (minutes: number) => desk.sql("update applied_batches set at = at - ? returning id", minutes * 60_000);
  const old = await aged(2);
  await desk.addContact("ada@example.org");
  const all = await aged(9);
  await desk.addContact("bob@example.org");

  const left = await desk.sql("select id from applied_batches");
  const isIn = (rows: { id: string }[]) => (row: { id: string }) => rows.some(({ id }) => id === row.id);
  expect([old.length > 0, old.some(isIn(left)), all.some(isIn(left))]).toEqual([true, false, true]);
});
