import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { PDF_PICTURE, samplePdf } from "../../core/corpus/readers/testing/sample-pdf.ts";
import { assembleDraft } from "../../local/rehearsal/assemble-draft.ts";
import { nightdesk } from "../support/command.ts";
import { openTestDesk, scratchDir, type TestDesk } from "../support/desk.ts";
import { holdSession, playbook, runCalls } from "../support/sessions.ts";
import { found, importing, paper, ris, upload } from "./papers.ts";

const LARGE = 6 * 2 ** 20;

let desk: TestDesk;
const show = (id: string) => desk.call("source_show", { id });
const cockpit = (path: string, init?: RequestInit) => fetch(`${desk.stack.url}/cockpit/main/${path}`, init);

beforeAll(async () => {
  desk = await openTestDesk({
    publisher: false,
    documents: {
      "playbooks/job.md": playbook({ tools: ["web_read", "article_submit"], limits: { runsPerHour: 100 } }),
    },
  });
  await desk.call("switch_off", { name: "retraction-watch" });
});
afterAll(() => desk.close());

test("a folder goes on past what cannot be read, and nothing is spent without a yes", async () => {
  const folder = await scratchDir();
  const key = `<${"00".repeat(32)}>`;
  await mkdir(join(folder, "more"));
  const files = {
    "a-scan.pdf": samplePdf([PDF_PICTURE, PDF_PICTURE]),
    "b-broken.pdf": paper("A broken sample", null, []).subarray(0, 120),
    "c-locked.pdf": samplePdf(
      [""],
      `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`,
    ),
    "d-empty.ris": "",
    "e-rye.pdf": paper("Rye in sample fields", "10.5555/rye", ["Rye grew by 12% in the sample fields."]),
    "more/copy.PDF": paper("Rye in sample fields", "10.5555/rye", ["Rye grew by 12% in the sample fields."]),
    "photo.png": "not read",
    "._e-rye.pdf": "not read",
  };
  for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
  const run = (...args: string[]) => nightdesk(folder, "--server", desk.stack.url, "--json", "import", ...args);

  const { status, lines, stderr } = await run(".");
  expect(lines.map(({ code, added, known }) => code ?? [added, known])).toEqual([
    "SCAN",
    "BROKEN_FILE",
    "ENCRYPTED",
    "EMPTY_FILE",
    [1, 0],
    [0, 1],
  ]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/Skipped.*photo\.png[\s\S]*\[6\/6\][\s\S]*1 paper costs about CHF 0\.\d\d[\s\S]*Not started/);
  expect(await found(desk, "rye")).toEqual([lines[4].sourceId]);
  await desk.drain();
  expect(desk.outside.model.calls).toEqual([]);

  const other = await importing(desk, "other.pdf", paper("Another sample paper", null, ["It is not in the folder."]));
  expect((await run("more", "--yes")).status).toBe(0);
  await desk.drain();
  expect(await show(lines[4].sourceId)).toMatchObject({ extraction: "verified", doi: "10.5555/rye", pages: 2 });
  expect(await show(other.sourceId)).toMatchObject({ extraction: null });
});

test("only source_add offers a file to the news run", async () => {
  expect(await desk.sql("select * from entries")).toEqual([]);
  const { items } = await desk.call("source_add", {
    file: await upload(desk, "news.txt", "A sample bridge has opened."),
  });
  expect(await desk.sql("select source_id as id from entries")).toEqual([{ id: items[0].id }]);
  await expect(
    desk.call("source_add", { file: await upload(desk, "bare.ris", ris({ TI: "No text" })) }),
  ).rejects.toMatchObject({ code: "NO_TEXT" });
});

test("a record and its PDF become one source, and the abstract stays readable for what cites it", async () => {
  const record = ris({
    TI: "Oats on Sample Farms: a survey",
    AU: "Sample, A.",
    PY: "2020",
    DO: "10.5555/OATS",
    AB: "Oats in brief.",
  });
  const abstract = await importing(desk, "oats.ris", record);
  const pdf = paper("Oats on sample farms", "10.5555/oats", ["Oats ripened early."]);
  const full = await importing(desk, "oats.pdf", pdf);

  expect(await show(full.sourceId)).toMatchObject({
    title: "Oats on Sample Farms: a survey",
    authors: ["Sample, A."],
    year: 2020,
    pages: 2,
  });
  expect(await found(desk, "oats")).toEqual([full.sourceId]);
  expect(await desk.call("source_read", { id: abstract.sourceId })).toMatchObject({ text: "Oats in brief." });
  expect(await desk.call("source_read", { id: full.sourceId, page: 2 })).toMatchObject({
    text: "[page 2]\nOats ripened early.",
  });
  expect(await importing(desk, "oats.ris", record)).toMatchObject({ added: 0, known: 1, sourceId: full.sourceId });
  const original = await cockpit(`library/${full.sourceId}/original`);
  expect(original.headers.get("content-disposition")).toBe('attachment; filename="oats.pdf"');
  expect(Buffer.from(await original.arrayBuffer())).toEqual(pdf);
});

test("records that share a stock abstract stay apart, and one without text cannot be cited", async () => {
  const stock = "No abstract available.";
  const report = await importing(
    desk,
    "stock.ris",
    ris({ TI: "Millet" }, { TI: "Teff", AB: stock }, { TI: "Sorghum", AB: stock }, { TI: "Millet" }),
  );
  expect(report).toMatchObject({ added: 3, known: 1 });
  expect(await desk.call("source_read", { id: report.sourceId })).toMatchObject({
    cannotBeCited: expect.stringContaining("without text"),
  });
});

test("a scan gets its details and its text from a person, and meets its record by DOI", async () => {
  const scan = await importing(desk, "0042.pdf", samplePdf([PDF_PICTURE]));
  expect(await importing(desk, "renamed.pdf", samplePdf([PDF_PICTURE]))).toMatchObject({ sourceId: scan.sourceId });
  const record = await importing(
    desk,
    "spelt.ris",
    ris({ TI: "Spelt through the ages", DO: "10.5555/spelt", PY: "1950" }),
  );
  const file = await upload(desk, "ocr.txt", "\ufeffFirst sheet\r\n\fSpelt was threshed by hand.\r\n\f");
  const { sourceId } = await desk.call("source_supply", { id: scan.sourceId, file });
  await desk.call("source_edit", {
    id: sourceId,
    title: "Of spelt",
    doi: "https://doi.org/10.5555/Spelt",
    authors: "One, A.; Two, B.",
    merge: true,
  });

  expect(await show(sourceId)).toMatchObject({
    kind: "paper",
    title: "Of spelt",
    year: 1950,
    pages: 2,
    authors: ["One, A.", "Two, B."],
  });
  expect(await desk.list("source_search", { query: "spelt threshed" })).toMatchObject([{ id: sourceId, page: 2 }]);
  for (const { sourceId: id } of [scan, record])
    expect(await show(id)).toMatchObject({ replacedBy: sourceId, doi: "10.5555/spelt" });
  await expect(desk.call("source_edit", { id: sourceId, url: "javascript:alert(1)" })).rejects.toMatchObject({
    code: "INVALID_INPUT",
  });
});

test("papers with different titles are merged only on request, and a merge can be undone", async () => {
  const record = { TI: "Lentils in dry years", AU: "Probe, C.", PY: "2019", DO: "10.5555/lentil", AB: "Lentils held." };
  const { sourceId: lentils } = await importing(desk, "lentils.ris", ris(record));
  const { sourceId: id } = await importing(
    desk,
    "peas.pdf",
    paper("Peas in wet years", "10.5555/pea", ["Peas rotted."]),
  );
  const before = await Promise.all([id, lentils].map(show));

  await expect(desk.call("source_edit", { id, doi: record.DO })).rejects.toMatchObject({ code: "OTHER_PAPER" });
  await desk.call("source_edit", { id, doi: record.DO, merge: true });
  expect(await show(id)).toMatchObject({ authors: ["Probe, C."], replaces: [lentils] });
  expect(await (await cockpit(`library/${lentils}`)).text()).toContain("Undo the merge");
  await desk.call("source_separate", { id: lentils });
  expect(await Promise.all([id, lentils].map(show))).toEqual(before);
  expect(await found(desk, "probe")).toEqual([lentils]);
  await expect(desk.call("source_separate", { id: lentils })).rejects.toMatchObject({ code: "NOT_MERGED" });

  const beans = await importing(desk, "beans.pdf", paper("Beans in all years", record.DO, ["Beans throve."]));
  expect(beans).toMatchObject({ added: 1, ok: true, message: expect.stringContaining("kept apart") });
  expect(await show(lentils)).toMatchObject({ replacedBy: null });

  const cleared = await nightdesk(desk.dir, "--server", desk.stack.url, "source", "edit", lentils, "--year", "");
  expect(cleared.status, cleared.stderr).toBe(0);
  expect(await show(lentils)).toMatchObject({ year: null, title: record.TI });
});

test("a trial report in plain text is a paper with its whole title", async () => {
  const title = `Rye bread against wheat bread ${"in sample households ".repeat(6)}over one winter`;
  const sections = ["BACKGROUND", "METHODS", "RESULTS"].map((name) => `ABSTRACT.${name}:\nA sample.`);
  const { sourceId } = await importing(desk, "trial.txt", [`TITLE: \n${title}`, ...sections].join("\n\n"));
  expect(await show(sourceId)).toMatchObject({ kind: "paper", title });
});

test("a DOI is looked up, and an address is fetched", async () => {
  desk.outside.corpus.crossref.set("10.5555/a#b", {
    title: ["Barley <i>in situ</i>"],
    abstract: "<jats:title>Abstract</jats:title><jats:p>Yield was 10<jats:sup>3</jats:sup> kg &amp; more.</jats:p>",
    author: [{ given: "Ann", family: "Sample" }, { name: "The Sample Group" }],
    issued: { "date-parts": [[2019, 4]] },
  });
  const { sourceId: id } = await desk.call("import_address", { address: "doi:10.5555/A#B" });
  expect(await show(id)).toMatchObject({
    kind: "paper",
    title: "Barley in situ",
    year: 2019,
    authors: ["Sample, Ann", "The Sample Group"],
  });
  expect((await desk.call("source_read", { id })).text).toBe("Abstract\n\nYield was 10³ kg & more.");
  expect(await desk.call("import_address", { address: "10.5555/none" })).toMatchObject({
    state: "failed",
    code: "DOI_UNKNOWN",
  });

  const url = "https://farm.example/maize.html";
  desk.outside.web.set(url, `<title>Maize</title><p>${"Sample maize stands tall. ".repeat(20)}</p>`);
  expect(await show((await desk.call("import_address", { address: url })).sourceId)).toMatchObject({
    kind: "page",
    url,
    listed: true,
  });
});

test("trust does not follow a redirect to another host, and the feed says what its entry led to", async () => {
  const { web } = desk.outside;
  const moved = (from: string, to: string) => web.set(from, { status: 302, headers: { location: to } });
  const [story, wall] = ["https://mill.example/story", "https://mill.example/wall"];
  const items = [story, wall].map((link) => `<item><title>${link}</title><link>${link}</link></item>`);
  web.set(
    "https://mill.example/feed",
    `<rss version="2.0"><channel><title>Mill</title>${items.join("")}</channel></rss>`,
  );
  moved(story, "https://other.example/story");
  moved(wall, "https://other.example/wall");
  web.set("https://other.example/story", "<p>The sample mill has a new wheel.</p>");
  web.set("https://other.example/wall", "<p>We store cookies on your device.</p><button>Accept all</button>");
  await desk.person("feed_add", { url: "https://mill.example/feed" });

  await runCalls(desk, "job", ["web_read", { url: wall }]);
  expect(await (await cockpit("sources")).text()).toContain("asks for consent and shows no article");
  expect(await runCalls(desk, "job", ["web_read", { url: story }])).toMatchObject([{ listed: false }]);
  const { sourceId, message } = await desk.person("import_address", { address: story });
  expect(message).toContain("import https://other.example/story");
  expect(await show(sourceId)).toMatchObject({ listed: false });
});

test("a large PDF is read in a sandbox, and so is its failure named", async () => {
  const large = await importing(
    desk,
    "large.pdf",
    paper("A large sample on quinoa", null, ["Quinoa needs little water."], LARGE),
  );
  const scan = await importing(desk, "large-scan.pdf", samplePdf([PDF_PICTURE], `/Padding (${"x".repeat(LARGE)})`));
  expect(large.state).toBe("queued");
  await desk.drain();

  const { state, sourceId } = await desk.call("import_show", { id: large.id });
  expect(state).toBe("done");
  expect(await desk.list("source_search", { query: "little water" })).toMatchObject([{ id: sourceId, page: 2 }]);
  expect(await desk.call("import_show", { id: scan.id })).toMatchObject({ state: "failed", code: "SCAN" });
});

test("a long bibliography waits for a switch in plain sight, then goes in part by part", async () => {
  await desk.call("switch_off", { name: "importer" });
  const records = Array.from({ length: 120 }, (_, n) => ({ TI: `Sample trial ${n}`, DO: `10.5555/trial.${n % 110}` }));
  const { id } = await importing(desk, "long.ris", ris(...records));
  await desk.drain();
  expect(await desk.call("import_show", { id })).toMatchObject({ state: "queued", code: "SWITCHED_OFF" });
  await desk.person("switch_on", { name: "importer" });
  await desk.drain();
  expect(await desk.call("import_show", { id })).toMatchObject({ state: "done", added: 110, known: 10 });
});

test("no other sandbox can send a reading", async () => {
  const session = await holdSession(desk, "job");
  const [{ lease }] = await desk.sql("select lease from runs where id = ?", session.id);
  const init = {
    method: "PUT",
    headers: { authorization: `Bearer main.${lease}` },
    body: '{"format":"pdf","records":[]}',
  };
  const response = await fetch(`${desk.stack.runtime.gatewayUrl}/import/parts/0`, init);
  expect(await response.text()).toContain("Only an import");
  session.release();
  await desk.drain();
});

test("the cockpit takes several files at once, and shows a title as text", async () => {
  const body = new FormData();
  body.append("files", new File([ris({ TI: "Amaranth <script>x", AB: "A sample." })], "amaranth.ris"));
  body.append("files", new File([paper("A broken sample", null, []).subarray(0, 120)], "torn.pdf"));
  const sent = await cockpit("library/imports", {
    method: "POST",
    body,
    headers: { origin: desk.stack.url },
    redirect: "manual",
  });
  expect(sent.status).toBe(303);
  const html = async (path: string) => (await cockpit(path)).text();

  expect(await html("library/imports")).toMatch(/costs about CHF[\s\S]*torn\.pdf is a broken PDF/);
  for (const path of ["library", "library?query=amaranth", `library/${(await found(desk, "amaranth"))[0]}`])
    expect(await html(path)).toContain("Amaranth &lt;script&gt;x");
  expect(desk.logged).toEqual([]);
});

test("an article gets its source's mended details, and can be corrected while that source is in the trash", async () => {
  const text = [
    "# A sample mill grinds rye more finely",
    "The sample mill at the edge of the village ground its rye more finely than in any earlier year.",
    "The millers changed their stones in spring and dressed them by hand every second week.",
    "Bakers from the nearby towns said that the loaves rose higher and kept for longer.",
  ].join("\n\n");
  const { sourceId: id } = await importing(desk, "mill.md", text);
  const draft = assembleDraft(await desk.call("source_read", { id }), "news");
  await runCalls(desk, "job", ["article_submit", draft]);
  const newest = async () =>
    (await desk.sql("select content from pages where kind = 'article' order by seq")).at(-1).content;

  await desk.person("source_edit", { id, authors: "Mended, M." });
  await desk.drain();
  expect(await newest()).toContain("Mended, M.");

  expect((await desk.person("trash_put", { kind: "source", id })).message).toContain("cited by a published article");
  const { revision, view } = await desk.call("article_show", { id: draft.slug });
  await desk.person("article_edit", {
    id: draft.slug,
    revision,
    text: view.editable.replace("keyword: ", "keyword: village "),
  });
  await desk.drain();
  expect(await newest()).toContain("keyword: village ");
  const [other] = await runCalls(desk, "job", ["article_submit", { ...draft, slug: "another" }]);
  expect(JSON.stringify(other)).toContain("UNKNOWN_SOURCE");
});
