import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pageWith, play } from "../suggestions/support.ts";
import { startDesk } from "../support/desk.ts";
import { dataFile } from "./data.ts";

const folder = dataFile("faults", "files/own-playbooks");

test("a directory publisher's own playbooks are accepted, and one reads the addresses that it names", async () => {
  const files = readdirSync(folder).map((name) => [`playbooks/${name}`, readFileSync(`${folder}/${name}`, "utf8")]);
  const desk = await startDesk({ publisher: false, documents: Object.fromEntries(files) });
  expect((await desk.list("task_list")).map(({ name }) => name)).toEqual(
    expect.arrayContaining(["check-directory", "find-organisations", "read-named-pages", "refresh-articles"]),
  );
  const url = "https://sample-news.example/org2/";
  desk.outside.web.set(url, pageWith("Lernwerk GmbH ist jetzt in Thun."));
  const { answers } = await play(desk, "read-named-pages", () => [["web_read", { url }]]);
  expect(answers).toMatchObject([{ text: "Lernwerk GmbH ist jetzt in Thun." }]);
});
