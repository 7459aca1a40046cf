import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import { decodeXML } from "entities";
import { create, type Font } from "fontkit";
import PDFDocument from "pdfkit";
import drawSvg from "svg-to-pdfkit";

const POINTS_PER_PIXEL = 0.75;

/** The fonts that every PDF reader has know only Latin-1, so one is embedded. The condensed cut is as wide as Helvetica. */
function fontFile(bold: boolean, italic: boolean): string {
  const style = `${bold ? "Bold" : ""}${italic ? "Oblique" : ""}`;
  return createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/DejaVuSansCondensed${style && `-${style}`}.ttf`);
}

function missingLetters(svg: string): string[] {
  const font = create(readFileSync(fontFile(false, false))) as Font;
  const letters = new Set(decodeXML(svg.replace(/<[^<>]*>/g, "")).replace(/\s/g, ""));
  return [...letters].filter((letter) => !font.hasGlyphForCodePoint(letter.codePointAt(0) ?? 0));
}

/** A chart's SVG as a PDF of one page. */
export async function pdfOf(svg: string): Promise<Buffer> {
  const missing = missingLetters(svg);
  if (missing.length > 0) throw new Error(`The font of a PDF lacks ${missing.join(" ")}. Draw this chart as SVG.`);
  const size = (/viewBox="0 0 (\S+) (\S+)"/.exec(svg) ?? [])
    .slice(1)
    .map((pixels) => Number(pixels) * POINTS_PER_PIXEL);
  const document = new PDFDocument({ size });
  drawSvg(document, svg, 0, 0, { fontCallback: (_family, bold, italic) => fontFile(bold, italic) });
  document.end();
  return buffer(document);
}
