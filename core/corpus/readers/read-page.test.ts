import { expect, test } from "vitest";
import { readSource } from "./read-source.ts";
import { readSample } from "./testing/read-sample.ts";

const STORY =
  "The valley's new bakery opened on Monday, and by noon, its owner said, every loaf had been sold to neighbours.";
const page = (body, head = "") =>
  `<!doctype html><html lang="de_ch"><head>${head}</head><body><nav><a href="/menu">Menu</a></nav>${body}</body></html>`;
const recordOf = async (html, origin = {}) => (await readSample(html, origin)).records[0];

test("a page gives its article in paragraphs, and the links of the whole page", async () => {
  const links = `<a href="more#a">More</a> <a href="more#b">here</a><a href="javascript:go()"></a>`;
  const html = page(
    `<article><h1>Bread for the valley</h1><p>${STORY}</p><p>${STORY} ${links}</p></article><div id="comments"><p>Nice!</p></div>`,
    "<title>Bread for the valley | Sample</title>",
  );

  expect(await recordOf(html, { url: "https://example.org/news/bread" })).toMatchObject({
    title: "Bread for the valley",
    text: `${STORY}\n\n${STORY} More here`,
    language: "de-CH",
    links: ["https://example.org/menu", "https://example.org/news/more"],
  });
});

test("a paper's page gives its citation details, not those of a work that it links", async () => {
  const tags = { doi: "doi:10.5555/Own", title: "On Rye", author: "Sample, A.", publication_date: "2024/03/05" };
  const head = Object.entries(tags).map(([name, value]) => `<meta name="citation_${name}" content="${value}">`);
  const body = `<p>${STORY} <a href="https://doi.org/10.5555/other">10.5555/other</a></p>`;

  expect(
    await recordOf(page(body, `${head.join("")}<link rel=canonical href="https://example.org/rye">`)),
  ).toMatchObject({
    title: "On Rye",
    doi: "10.5555/own",
    authors: ["Sample, A."],
    published: "2024-03-05",
    year: 2024,
    url: "https://example.org/rye",
  });
  expect((await recordOf(page(body))).doi).toBeNull();
});

test.each([
  `<span style="color:red; DISPLAY : none !important">SECRET</span>`,
  `<div hidden><p>SECRET</p></div>`,
  `<span style="font-size:0px">SECRET</span>`,
  `<span style="position:absolute;left:-9999px">SECRET</span>`,
  `<span class="sr-only">SECRET</span>`,
  "<!-- SECRET -->",
  "<script>SECRET</script>",
  "<template>SECRET</template>",
])("%s is not main text", async (hidden) => {
  expect((await recordOf(page(`<p>${STORY}</p>${hidden}`))).text).toBe(STORY);
});

test("powers and table cells do not run together into other numbers", async () => {
  const { text } = await recordOf(`<p>${STORY} 10<sup>3</sup><table><tr><th>Rye<th>Spelt<tr><td>12<td>345</table>`);
  expect(text).toBe(`${STORY} 10³\n\nRye | Spelt\nRye 12 | Spelt | 345`);
});

test("a lead that stands apart from the article is kept", async () => {
  const lead = "After ten years without one, the valley has a bakery again, and queues to match.";
  const body = `<div class="header"><p>${lead}</p></div><div><div class="content">${`<p>${STORY}</p>`.repeat(6)}</div></div>`;
  const { text } = await recordOf(page(body, `<meta name="description" content="${lead}">`));
  expect(text.split("\n\n").slice(0, 2)).toEqual([lead, STORY]);
});

test("a page without text has no text to cite, and keeps its links up to the limit", async () => {
  const links = Array.from({ length: 600 }, (_, n) => `<a href="https://example.org/${n}"></a>`).join("");
  const record = await recordOf(page(links));
  expect(record).toMatchObject({ text: "", pageTexts: [] });
  expect(record.links).toHaveLength(500);
});

test("deep nesting is read up to the limit and refused beyond it", async () => {
  expect((await recordOf(page(`${"<div>".repeat(1900)}${STORY}`))).text).toBe(STORY);
  expect(await readSource(Buffer.from("<div>".repeat(100_000)), {})).toMatchObject({ code: "TOO_DEEP" });
});

test.each([
  ["<del>48</del><ins>4.8</ins>"],
  ["<s>48</s>4.8"],
  ["4<strike>8</strike>.8"],
  [`<span style="text-decoration: red Line-Through">48</span>4.8`],
  [`<span class="x line-through">48</span>4.8`],
  [
    `<span class="old">48</span><b class="old">4.8</b>`,
    "/* } */ @media screen { b:hover, article span.old { text-decoration-line: line-through } }",
  ],
  [`<span class="old">4.8</span>`, ".shop .old { text-decoration: line-through }"],
  ["4\u03368\u03364.8"],
])("struck-out text is left out of %s", async (figure, css = "") => {
  const html = page(`<article><p>${STORY} It cost ${figure} million.</p></article><style>${css}</style>`);
  expect((await recordOf(html)).text).toBe(`${STORY} It cost 4.8 million.`);
});

test("the neighbours of struck-out text stay apart, in Markdown too", async () => {
  expect((await recordOf("<p>In room 12<del> and not </del>15 came.</p>")).text).toBe("In room 12 15 came.");
  expect((await recordOf("It cost ~~48~~4.8 million, ~5 a head.")).text).toBe("It cost 4.8 million, ~5 a head.");
});

const RUMOUR =
  "<p>I have heard, from a neighbour, that the baker buys all of his loaves, frozen, from abroad.</p>".repeat(5);

test.each([
  `<div id="comments">${RUMOUR}</div>`,
  `<section class="box user-comments">${RUMOUR}</section>`,
  `<div itemscope itemtype="https://schema.org/Comment">${RUMOUR}</div>`,
  `<section><h2>5 Kommentare</h2>${RUMOUR}</section>`,
  `<div><h2>Comments (5)</h2></div>${RUMOUR}`,
  `<ol class="references"><li>Frozen loaves cause harm.</li></ol>`,
  "<h2>Literature</h2><ol><li>Muster B, Probe C. Frozen loaves cause harm. J Sample 2019;4:11.</li></ol>",
])("comments and references are left out of a page of any depth: %#", async (appendage) => {
  for (const wrapper of ["", "<div>".repeat(101)])
    expect((await recordOf(page(`${wrapper}<article><p>${STORY}</p><p>${STORY}</p>${appendage}</article>`))).text).toBe(
      `${STORY}\n\n${STORY}`,
    );
});

test("a count of comments above an article, or a wrapper named for them, does not hide it", async () => {
  const html = page(`<div class="comments"><h1>Bread</h1><h4>3 comments</h4><p>${STORY}</p><p>${STORY}</p></div>`);
  expect((await recordOf(html)).text).toContain(STORY);
});

test("a correction below the references stays", async () => {
  const correction = "Correction: an earlier version (2024) gave the wrong day.";
  const { text } = await recordOf(`${STORY}\n\n## References\n\n1. Muster B. Rye. 2019.\n\n${correction}`);
  expect(text).toBe(`${STORY}\n\n${correction}`);
});

test.each(["article", "div"])("an %s in blocks between advertisements keeps its first and last", async (tag) => {
  const [first, last] = ["The figures are not yet confirmed.", "Correction: it opened on Tuesday."];
  const block = (html) => `<div class="row"><div class="text">${html}</div></div>`;
  const advert = `<div class="ad"><p>Buy the best ovens in the valley today.</p></div>`;
  const blocks = [`<p>${first}</p>`, `<p>${STORY}</p>`.repeat(8), `<p>${last}</p>`].map(block);
  const { text } = await recordOf(page(`<${tag}>${blocks.join(advert)}</${tag}>`));
  expect(text.split("\n\n")).toEqual([first, ...Array(8).fill(STORY), last]);
});

test("a consent wall, or a page whose text only search engines get, is no article", async () => {
  const asking =
    "<p>Wir und unsere Partner verwenden Cookies, um Werbung zu zeigen.</p><button>Alle akzeptieren</button>";
  const linkedData = `<script type="application/ld+json">${JSON.stringify({ articleBody: STORY })}</script>`;
  for (const html of [page(asking), page("<footer>Sample Courier</footer>", linkedData)])
    expect(await readSource(Buffer.from(html), {})).toMatchObject({ code: "NO_ARTICLE" });

  const report = `<p>"We never asked for your consent to cookies," the baker told the court on Monday.</p>`;
  expect((await recordOf(page(`<p>${STORY}</p>${asking}`, linkedData))).text).toContain(STORY);
  expect((await recordOf(page(`${report}<button>Accept all</button>`))).text).toContain("the court");
});

test("a review of the literature is no reference list", async () => {
  const review = "Literature\n\nMuster et al. (2019) found that rye keeps longer.";
  expect((await recordOf(review)).text).toBe(review);
});

test("each cell of a table stands on a line with its heads", async () => {
  const head = "<tr><th rowspan=2>Score<th rowspan=2>Time<th colspan=2>Rye<tr><th>Mean<th>SD";
  const body = "<tr><th colspan=4>Sleep<tr><td rowspan=2>Hours<td>Before<td>6.1<td>0.4<tr><td>6 w<td>7.2<td>";
  const { text } = await recordOf(
    `<p>${STORY}</p><table><caption>Table 1</caption>${head}${body}</table><p>${STORY}</p>`,
  );
  expect(text.split("\n").filter(Boolean).slice(1, -1)).toEqual([
    "Table 1",
    "Score | Time | Rye | Mean | SD",
    "Sleep",
    "Sleep / Hours / Before | Rye / Mean | 6.1",
    "Sleep / Hours / Before | Rye / SD | 0.4",
    "Sleep / Hours / 6 w | Rye / Mean | 7.2",
  ]);
});
