import { createWriteStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import { finished } from "node:stream/promises";
import PDFDocument from "pdfkit";
import drawSvg from "svg-to-pdfkit";
import { messageOf } from "../../core/base/refusal.ts";
import { draw } from "./draw.ts";

const USAGE = "usage: chart SPEC.json OUT.svg|OUT.pdf, where SPEC is Vega-Lite";
const POINTS_PER_PIXEL = 0.75;

async function writePdf(file: string, svg: string): Promise<void> {
  const size = (/viewBox="0 0 (\S+) (\S+)"/.exec(svg) ?? [])
    .slice(1)
    .map((pixels) => Number(pixels) * POINTS_PER_PIXEL);
  const document = new PDFDocument({ size });
  const written = finished(document.pipe(createWriteStream(file)));
  drawSvg(document, svg, 0, 0);
  document.end();
  await written;
}

async function main([specFile, out = ""]: string[]): Promise<void> {
  const write = { ".svg": writeFile, ".pdf": writePdf }[extname(out)];
  if (!specFile || !write) throw new Error(USAGE);
  await write(out, await draw(specFile));
}

await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`chart: ${messageOf(error)}`);
  process.exitCode = 1;
});
