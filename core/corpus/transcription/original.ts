import { getDocumentProxy } from "unpdf";
import type { Source } from "../../../d1/schema/corpus.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { Context } from "../../base/context.ts";
import { messageOf, type Refusal, refusal } from "../../base/refusal.ts";

/** A page is cut out in the Worker's memory, and may be nearly all of the file. */
const MAX_MB = 20;

export interface Original {
  count: number;
  /** One page, as a PDF of its own. */
  page(number: number): Promise<Uint8Array>;
}

export const NO_PDF = refusal(
  "NO_PDF",
  "Only a source that was read from a PDF, which is still stored, can be transcribed.",
);

/** Opens the PDF that a source was read from, for as long as `use` takes. */
export async function withOriginal<Result>(
  ctx: Context,
  { original }: Pick<Source, "original">,
  use: (pdf: Original) => Promise<Result | Refusal>,
): Promise<Result | Refusal> {
  const file = original === null ? null : await ctx.files.get(keys.original(original));
  if (!file) return NO_PDF;
  if (file.size > MAX_MB * 2 ** 20) {
    await file.body.cancel();
    return refusal(
      "TOO_LARGE",
      `Its file has over ${MAX_MB} MB, too much to transcribe. Import the pages that you need.`,
    );
  }
  const pdf = await getDocumentProxy(await file.bytes(), { verbosity: 0 }).catch((error: unknown) => messageOf(error));
  if (typeof pdf === "string") return NO_PDF;
  try {
    return await use({
      count: pdf.numPages,
      page: (number) => pdf.extractPages([{ document: null, includePages: [number - 1] }]),
    });
  } finally {
    await pdf.loadingTask.destroy();
  }
}
