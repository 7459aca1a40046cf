import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import { messageOf } from "../../core/base/refusal.ts";
import { draw } from "./draw.ts";
import { pdfOf } from "./pdf.ts";

const USAGE = "usage: chart SPEC.json OUT.svg|OUT.pdf, where SPEC is Vega-Lite";

const writePdf = async (file: string, svg: string): Promise<void> => writeFile(file, await pdfOf(svg));

async function main([specFile, out = ""]: string[]): Promise<void> {
  const write = { ".svg": writeFile, ".pdf": writePdf }[extname(out)];
  if (!specFile || !write) throw new Error(USAGE);
  await write(out, await draw(specFile));
}

await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`chart: ${messageOf(error)}`);
  process.exitCode = 1;
});
