import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newProjectFiles } from "../../cli/init/project-files.ts";
import { startDesk } from "../support/desk.ts";

const PAPER = `# Heated rails and towels

Towels on a heated rail were dry after 3 hours in the trial of Sample Laundry. Towels on a cold rail needed 9 hours in the same room.
The trial compared 40 towels of the same weight and cloth. Sample Laundry repeated the trial in winter with the same result.`;

test("with the studies preset an article passes a person at every gate, and the site has no other pages", async () => {
  const files = await newProjectFiles({ name: "Sample Studies", preset: "studies", language: "en", timeZone: "UTC" });
  const settings = files.find(({ path }) => path === "settings.yaml")?.body ?? "";
  const desk = await startDesk({ documents: { "settings.yaml": settings } });
  const contact = { name: "Sample Laundry", email: "ada@laundry.example", basis: "consent", obtainedFrom: "A form" };
  await desk.call("contact_add", contact);
  await writeFile(join(desk.dir, "rails.md"), PAPER);
  await desk.call("import_file", { file: await desk.client(false).upload(join(desk.dir, "rails.md")), kind: "paper" });
  await desk.run("planner");

  const passed: string[] = [];
  for (let waiting = await desk.list("approval_list"); waiting.length > 0; waiting = await desk.list("approval_list")) {
    expect(await desk.sql("select path from pages")).toEqual([]);
    passed.push((await desk.list("assignment_list"))[0].stage);
    await desk.decide(waiting[0].id, "approve");
  }
  expect(passed).toEqual(["topic-gate", "check-gate", "image-gate", "live-gate"]);
  const [{ slug }] = await desk.list("article_list", { state: "live" });
  expect(await (await desk.visit(`/articles/${slug}/`)).text()).toContain("Sample Laundry");

  const addresses = async (path: string) =>
    (await (await desk.visit(path)).text()).match(/(href="|<loc>)[^"<]+/g) ?? [];
  const linked = [...(await addresses("/")), ...(await addresses("/sitemap.xml"))];
  expect(linked).toContainEqual(expect.stringContaining(slug));
  expect(linked.filter((address) => /directory|agent-|system|propos/.test(address))).toEqual([]);
  await expect(desk.person("profile_publish")).rejects.toMatchObject({ code: "NO_DIRECTORY" });
  expect((await fetch(`${desk.stack.url}/api/agent-status`)).status).toBe(404);

  await desk.moveClock({ hours: 3 });
  for (const task of ["outreach-sender", "mention-notifier"]) await desk.run(task);
  expect(await desk.sql("select subject from outbound_mails")).toEqual([]);
});
