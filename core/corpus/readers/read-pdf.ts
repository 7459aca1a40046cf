import { getDocumentProxy, getMeta, inspectPages } from "unpdf";
import { oneLine } from "../../base/one-line.ts";
import { messageOf, type Refusal, refusal } from "../../base/refusal.ts";
import { isoDate, yearIn } from "./dates.ts";
import { normaliseDoi } from "./doi.ts";
import { MAX_PDF_PAGES } from "./limits.ts";
import { lineJoiner } from "./line-ends.ts";
import { webUrl } from "./links.ts";
import { printedDoi, printedYear, titleOf } from "./pdf-details.ts";
import { textReader } from "./pdf-glyphs.ts";
import { lacksLigatures, ligaturesByPage, withLigatures } from "./pdf-ligatures.ts";
import { type Line, linesOf, paragraphsOf } from "./pdf-lines.ts";
import { withoutReferences } from "./reference-list.ts";
import { type Origin, type Reading, type SourceRecord, sourceRecord } from "./source-record.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
/** The non-empty values that a PDF's metadata gives under some lower-case names. */
type Declared = (...names: string[]) => string[];

/** A page with fewer characters holds no more than a library's stamp. */
const STAMP_LENGTH = 250;

/** A PDF's text by page, and its own title and DOI. */
export async function readPdf(bytes: Uint8Array, origin: Origin): Promise<Reading | Refusal> {
  let pdf: Pdf | undefined;
  try {
    // PDF.js empties the array that it is given, and the caller still has to store the original.
    pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, fontExtraProperties: true, maxImageSize: 0 });
    if (pdf.numPages > MAX_PDF_PAGES) {
      return refusal("TOO_MANY_PAGES", `has ${pdf.numPages} pages, and the limit is ${MAX_PDF_PAGES}. Split it.`);
    }
    const pages = await linesByPage(pdf);
    if (await isScan(pdf, pages)) {
      return refusal(
        "SCAN",
        "is a scan: its pages hold no text. Have it transcribed from its page in the library, or supply its text yourself.",
      );
    }
    return { format: "pdf", title: null, records: [recordOf(pages, await declaredBy(pdf), origin)] };
  } catch (error) {
    if (error instanceof Error && error.name === "PasswordException") {
      return refusal("ENCRYPTED", "is encrypted. Open it with its password and save a copy without one.");
    }
    return refusal("BROKEN_FILE", `is a broken PDF (${messageOf(error)}). Download or export it again.`);
  } finally {
    await pdf?.loadingTask.destroy();
  }
}

async function linesByPage(pdf: Pdf): Promise<Line[][]> {
  const pages: Line[][] = [];
  const itemsOn = textReader(pdf);
  for (let page = 1; page <= pdf.numPages; page++) pages.push(linesOf(await itemsOn(page)));
  if (!lacksLigatures(pages.flatMap((lines) => lines.map(({ text }) => text)).join("\n"))) return pages;

  for (const [page, letters] of await ligaturesByPage(await pdf.getData())) {
    pages[page - 1] = linesOf(withLigatures(await itemsOn(page), letters));
  }
  return pages;
}

/** Archives add a cover sheet and a stamp on each page to their scans, so a little text proves nothing. */
async function isScan(pdf: Pdf, pages: Line[][]): Promise<boolean> {
  if (pages.every((lines) => lines.length === 0)) return true;
  const texts = pages.map((lines) => lines.map(({ text }) => text.replace(/[\d\s]/g, "")).join(""));
  const last = texts.at(-1) ?? "";
  const alike = texts.filter((text) => text === last || text === "").length;
  if (last.length > STAMP_LENGTH || alike < Math.max(1, pages.length - 1)) return false;
  // `pdf` was opened without its pictures.
  const inspected = await inspectPages(await pdf.getData(), { pages: [pages.length] });
  return alike * 2 > pages.length && inspected.pages.every(({ imageCoverage }) => imageCoverage > 0.8);
}

async function declaredBy(pdf: Pdf): Promise<Declared> {
  const { info, metadata } = await getMeta(pdf);
  const pairs: [string, unknown][] = [...Object.entries(info), ...(info.Custom ?? []), ...(metadata ?? [])];
  const values = new Map(pairs.map(([name, value]) => [name.toLowerCase(), value]));
  return (...names) =>
    names
      .flatMap((name) => values.get(name))
      .map((value) => (typeof value === "string" ? oneLine(value) : ""))
      .filter(Boolean);
}

function recordOf(pages: Line[][], declared: Declared, origin: Origin): SourceRecord {
  const join = lineJoiner(pages.flat());
  const paragraphs = pages.map((page) =>
    paragraphsOf(page).map((lines) => ({ text: join(lines), size: lines[0]?.size ?? 0 })),
  );
  const pageTexts = paragraphs.map((page) => page.map(({ text }) => text).join("\n\n"));
  const title = titleOf(declared("dc:title", "title")[0] ?? "", pageTexts, paragraphs[0] ?? []);
  const dates = declared("prism:publicationdate", "prism:coverdate");
  const creators = declared("dc:creator");
  const evidence = withoutReferences(pageTexts);
  return sourceRecord({
    title,
    doi:
      declared("prism:doi", "doi", "dc:identifier", "subject").map(normaliseDoi).find(Boolean) ??
      printedDoi(pageTexts, title),
    year: yearIn(dates[0]) ?? printedYear(pageTexts) ?? yearIn(declared("prism:copyright")[0]),
    url: webUrl(origin.url),
    pages: pages.length,
    text: evidence.filter(Boolean).join("\n\n"),
    pageTexts: evidence,
    authors: creators.length > 0 ? creators : declared("author"),
    publisher: declared("prism:publicationname", "dc:publisher")[0],
    published: isoDate(dates[0]),
    language: declared("language", "dc:language")[0],
  });
}
