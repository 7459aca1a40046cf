import { expect, test } from "vitest";
import { readSample } from "./testing/read-sample.ts";
import { pdfText, samplePdf } from "./testing/sample-pdf.ts";

/** A font in which `#` draws a glyph of this width that is declared to be an "i". */
function fontWith(width: number) {
  const own = { "#": width, i: 270, f: 310 };
  const widths = Array.from({ length: 95 }, (_, n) => own[String.fromCharCode(32 + n)] ?? 500);
  const encoding = "<< /BaseEncoding /WinAnsiEncoding /Differences [35 /uni0069] >>";
  return `/Encoding ${encoding} /FirstChar 32 /LastChar 126 /Widths [${widths.join(" ")}]`;
}

test.each([
  [580, "fifty fields of rice"],
  [890, "ffifty ffields of rice"],
  [400, "ifty ields of rice"],
])("an i that is %i wide reads as in: %s", async (width, text) => {
  const filler = Array.from({ length: 70 }, (_, n) => pdfText("sample words ".repeat(6), 740 - n * 10, 8));
  const [record] = (
    await readSample(samplePdf([pdfText("#fty #elds of rice", 780), filler.join("")], "", fontWith(width)))
  ).records;
  expect(record.pageTexts[0]).toBe(text);
});
