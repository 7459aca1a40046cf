import { readdir, readFile } from "node:fs/promises";
import { extractText } from "unpdf";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { type TestDesk, until } from "../support/desk.ts";
import { callingOnce, expectNoFault, lastResults, openChat, openQuietDesk, upload } from "./support.ts";

let desk: TestDesk;
beforeAll(async () => {
  desk = await openQuietDesk();
});
afterAll(() => desk.close());
afterEach(() => expectNoFault(desk));

async function openWorkChat(files: Record<string, string> = {}) {
  const chat = await openChat(desk, "work");
  const attach = async (name: string, content: string | Uint8Array) =>
    desk.person("chat_attach", { id: chat.id, file: await upload(desk, name, content) });
  for (const [name, content] of Object.entries(files)) await attach(name, content);
  return {
    ...chat,
    attach,
    boxes: () => desk.stack.boxes.running().filter((id) => id.includes(chat.id)),
    download: (name: string) =>
      fetch(`${desk.stack.url}/cockpit/main/chat/${chat.id}/files/${encodeURIComponent(name)}`),
    async run(command: string) {
      await chat.ask(`$ ${command}`);
      return lastResults(desk)[0];
    },
  };
}

test("a chart and a PDF are made from an upload, and served as downloads that can run no script", async () => {
  const chat = await openWorkChat({ "Besuche März.csv": "\uFEFFMonat;Besuche\r\nJänner;12,5\r\nMärz;30\r\n" });
  expect(chat.boxes()).toEqual([]);
  expect(await chat.ask("Chart it")).toContain("I made chart.svg");
  const spec = {
    title: "Besuche März.csv",
    data: { url: "Besuche März.csv" },
    mark: "tick",
    encoding: { x: { field: "Monat" } },
  };
  expect(await chat.run(`echo '${JSON.stringify(spec)}' > .spec; chart .spec chart.pdf`)).toMatchObject({
    saved: ["chart.pdf"],
  });
  expect(await (await chat.download("chart.svg")).text()).toContain("Monat: Jänner; Besuche: 12.5");
  const pdf = await extractText(await (await chat.download("chart.pdf")).bytes());
  expect(pdf.text).toEqual([expect.stringContaining("Besuche März.csv")]);

  await chat.run(`echo '<script>alert(1)</script>' | tee page.html > "it's.svg"`);
  for (const name of ["page.html", "it's.svg"]) {
    const { headers } = await chat.download(name);
    expect(headers.get("content-disposition")).toMatch(/^attachment; filename\*=UTF-8''[\w.%]+$/);
    expect(headers.get("content-security-policy")).toMatch(/^default-src 'none';.*; sandbox$/);
    expect(headers.get("content-type")).not.toContain("html");
    expect(headers.get("x-content-type-options")).toBe("nosniff");
  }
});

test("the sandbox reaches no operation, no network and no other conversation's files", async () => {
  const other = await openWorkChat({ "theirs.txt": "only theirs" });
  expect((await other.run("cat theirs.txt")).output).toBe("only theirs");
  const chat = await openWorkChat({ "mine.txt": "mine" });

  const reach = (url: string) =>
    `node -e 'fetch("${url}").then(() => console.log("reached"), () => console.log("no way"))'`;
  const ways = await chat.run(`${reach(`${desk.stack.url}/health`)}; ${reach("http://gateway.internal/tools/finish")}`);
  expect(ways.output).toBe("no way\nno way\n");
  expect((await chat.run("tail -n +3 /proc/net/dev | cut -d: -f1 | tr -d ' '")).output).toBe("lo\n");
  expect((await chat.run("env")).output).not.toMatch(/TOKEN|KEY/);
  const found = await chat.run(`find /work /tmp /run /etc \\( -type s -o -name '*.txt' \\) -print; ls /`);
  expect(found.output.replace("lib64\n", "").split("\n").join(" ")).toBe(
    "/work/mine.txt bin dev etc lib opt proc run tmp usr work ",
  );
  expect((await chat.download("theirs.txt")).status).toBe(404);

  desk.outside.model.answerWith(callingOnce(["status_show", {}], ["topic_add", { title: "A topic" }]));
  await chat.ask("Try");
  expect(lastResults(desk).map(({ error }) => error)).toEqual(["FORBIDDEN", "FORBIDDEN"]);
  expect(await chat.ask("!gates")).toContain("There is no !gates here");
});

test("one sandbox lasts between turns, stops after 25 idle minutes, and the saved files come back", async () => {
  const chat = await openWorkChat();
  await chat.run("mkdir scratch; echo kept > scratch/a; echo saved > b.txt");
  await desk.advance({ minutes: 24 });
  await chat.attach("c.txt", "added\n");
  expect(await chat.run("cat scratch/a c.txt")).toMatchObject({
    output: "kept\nadded\n",
    newSandbox: false,
    saved: [],
  });
  await desk.advance({ minutes: 24 });
  expect(chat.boxes()).toHaveLength(1);
  await desk.advance({ minutes: 1 });
  expect(desk.stack.boxes.running()).toEqual([]);
  expect(await chat.run("cat b.txt c.txt; ls -d */")).toMatchObject({
    output: "saved\nadded\nnode_modules/\n",
    newSandbox: true,
  });
});

test("!stop ends the sandbox's processes, and the conversation goes on", async () => {
  const chat = await openWorkChat({ "a.txt": "still here" });
  const mark = `${process.pid}.5`;
  const commandLines = async () =>
    Promise.all((await readdir("/proc")).map((id) => readFile(`/proc/${id}/cmdline`, "utf8").catch(() => "")));
  const sleeping = async () => (await commandLines()).filter((line) => line === `sleep\0${mark}\0`).length;
  await chat.send(`$ setsid sleep ${mark} & sleep ${mark}`);
  await until(async () => (await sleeping()) === 2);
  await chat.send("!stop");
  expect(chat.boxes()).toEqual([]);
  await until(async () => (await sleeping()) === 0);
  expect((await chat.run("cat a.txt")).output).toBe("still here");
  expect((await chat.texts("desk")).join()).not.toContain("lost");
});

test("a sandbox that a crash left standing after !stop is not used again", async () => {
  const chat = await openWorkChat();
  await chat.run("mkdir scratch");
  const [first] = chat.boxes();
  await desk.sql("update conversations set box_due_at = 0 where id = ?", chat.id);
  expect(await chat.run("ls -d */")).toMatchObject({ output: "node_modules/\n", newSandbox: true });
  expect(chat.boxes()).not.toContain(first);
});

test("the kill switch ends a running command's sandbox", async () => {
  const chat = await openWorkChat();
  await chat.send("$ sleep 100");
  await until(() => chat.boxes().length === 1);
  await desk.call("switch_off", {});
  await until(() => chat.boxes().length === 0);
  await chat.send("!cancel");
  await desk.person("switch_on", {});
  expect(await chat.texts("desk")).toEqual([
    expect.stringContaining("interrupted"),
    expect.stringContaining("discarded"),
  ]);
});

test("a lost sandbox is said plainly, and the saved files come back", async () => {
  const chat = await openWorkChat();
  await chat.run("echo saved > a.txt");
  await desk.restart();
  expect(await chat.run("cat a.txt")).toMatchObject({ output: "saved\n", newSandbox: true });
  expect(await chat.texts("desk")).toEqual([expect.stringMatching(/^The sandbox was lost.*Saved files come back/)]);
});

test("what cannot be kept is named, and the file before it stays", async () => {
  const chat = await openWorkChat({ "big.bin": "small" });
  await expect(chat.attach("../up.txt", "x")).rejects.toMatchObject({ code: "INVALID_INPUT" });
  await expect(chat.attach("big.bin", new Uint8Array(10_000_001))).rejects.toMatchObject({ code: "TOO_LARGE" });
  const ran = await chat.run("head -c 10000001 /dev/zero > big.bin; ln -s /etc/passwd link; yes | head -c 100000");
  expect(ran).toMatchObject({
    saved: [],
    notSaved: [expect.stringContaining("big.bin: It is over the limit of 10 MB")],
  });
  expect(ran.output).toMatch(/cut after 16000 bytes\]$/);
  expect(await (await chat.download("big.bin")).text()).toBe("small");
});
