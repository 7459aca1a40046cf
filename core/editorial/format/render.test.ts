import * as fc from "fast-check";
import { Parser } from "htmlparser2";
import { expect, test } from "vitest";
import { renderBody } from "./render.ts";

const siteUrl = "https://review.example";

test("a citation links to its reference, except in code and inside a link", () => {
  expect(renderBody("A [1] `[2]` [b [3]](/x)")).toBe(
    '<p>A <a class="citation" href="#ref-1" aria-label="Source 1">[1]</a> <code>[2]</code> <a href="/x/">b [3]</a></p>',
  );
});

test.each(["a | b\n--|--\nc | d", "a\n:-\nb", "a\n--:\nb", "> |a\n> |-"])("%j is a table", (body) => {
  expect(renderBody(body)).toContain("<table>");
});

test("raw HTML, script links and foreign images come out as text", () => {
  expect(renderBody("<b>a</b> [b](javascript:x) ![c](https://other.example/c.png)")).toBe(
    "<p>&#x3C;b>a&#x3C;/b> b c</p>",
  );
});

test("an internal link cannot turn into one to another host", () => {
  expect(renderBody("[a](/.//other.example/x)", { siteUrl })).toContain('href="/other.example/x/"');
});

test("no input yields a script, a handler, an odd scheme or a foreign image", async () => {
  const urls = [
    "javascript:x",
    "<java&#9;script:x>",
    "data:,x",
    "//other.example/a.png",
    "/\\other.example",
    "/a.png",
    '/"onload="x',
  ];
  const uses = urls.flatMap((url) => [`[a](${url})`, `![a](${url})`, `\n\n[r]: ${url}\n\n`]);
  const piece = fc.constantFrom(
    ...uses,
    "[r]",
    "![r]",
    "<script>",
    "<img src=x onerror=x>",
    "[1]",
    "[",
    "`",
    "\n",
    " ",
  );
  const onopentag = (name, { href, src, ...others }) => {
    expect(["p", "a", "img", "code", "pre", "br"]).toContain(name);
    expect(Object.keys(others).filter((key) => key.startsWith("on"))).toEqual([]);
    expect(new URL(href ?? "/", siteUrl).protocol).toBe("https:");
    expect(new URL(src ?? "/", siteUrl).origin).toBe(siteUrl);
  };
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => new Parser({ onopentag }).end(renderBody(pieces.join(""), { siteUrl }))),
    { seed: 1, numRuns: 500 },
  );
});
