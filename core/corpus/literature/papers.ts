import type { Paper, ServiceName } from "../../../d1/schema/literature.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { doiOfLink, normaliseDoi } from "../readers/doi.ts";
import { isPdf } from "../readers/read-source.ts";
import { wordsIn } from "../search/terms.ts";
import { type Download, download, isOutage } from "../web/download.ts";
import { fetchWeb } from "../web/read-web.ts";
import { europePmc } from "./europe-pmc.ts";
import { openAlex } from "./openalex.ts";
import { type PaperId, SERVICE_DOWN, type Service } from "./service.ts";

export const LITERATURE: Record<ServiceName, Service> = { "europe-pmc": europePmc, openalex: openAlex };

const PMID = /^(?:pmid:? *|https?:\/\/pubmed\.ncbi\.nlm\.nih\.gov\/)?([1-9]\d{0,8})\/?$/i;
const NOTICE =
  /^((published )?erratum|correction|retraction( of publication| notice)?|expression of concern|paratext)$/;

/** The paper that a DOI or a PMID names, in any of their spellings. */
export function paperIdIn(address: string): PaperId | undefined {
  const pmid = PMID.exec(address)?.[1];
  if (pmid) return { pmid };
  const doi = /^https?:\/\//i.test(address) ? doiOfLink(address) : normaliseDoi(address);
  return doi ? { doi } : undefined;
}

export function paperIdOf({ doi, pmid }: Paper): PaperId | undefined {
  return doi ? { doi } : pmid ? { pmid } : undefined;
}

/** The same for one paper, whichever service describes it. */
export const paperKey = ({ doi, pmid, title, year }: Paper): string =>
  doi ?? pmid ?? `${wordsIn(title).join(" ")} ${year}`;

/** Why a hit is no evidence whatever it is about; undefined if it may be. */
export function unfitReason({ retracted, types }: Paper): string | undefined {
  if (retracted) return "It has been retracted.";
  return types.some((type) => NOTICE.test(type)) ? "It is a notice about another paper." : undefined;
}

/** Two descriptions of one paper as one. The first decides, and a licence goes with the text that it is for. */
export function combined(first: Paper, other: Paper): Paper {
  const { open, licence } = first.open || (first.licence && !other.open) ? first : other;
  return {
    ...first,
    doi: first.doi ?? other.doi,
    pmid: first.pmid ?? other.pmid,
    abstract: first.abstract || other.abstract,
    preprint: first.preprint || other.preprint,
    retracted: first.retracted || other.retracted,
    open,
    licence,
  };
}

interface LookedUp {
  paper?: Paper;
  /** Set if a service could not be asked, so that there may be an open text after all. */
  failure?: Refusal;
}

/** Asks the services in turn until one has an open text. Europe PMC is first, since JATS keeps tables whole. */
export async function lookUpPaper(ctx: Context, id: PaperId | undefined, known?: Paper): Promise<LookedUp> {
  const result: LookedUp = { paper: known };
  if (!id || known?.open?.format === "jats") return result;
  for (const service of [europePmc, openAlex]) {
    const found = await service.lookUp(ctx, id);
    if (refused(found)) result.failure ??= found;
    else if (found) result.paper = result.paper ? combined(found, result.paper) : found;
    if (result.paper?.open) return { paper: result.paper };
  }
  return result;
}

/** A paper's open file. A refusal with the code `SERVICE_DOWN` is worth another try. */
export async function fetchOpenText(ctx: Context, { open }: Paper): Promise<Download | Refusal> {
  if (!open) return refusal("NOT_OPEN", "No open full text is known.");
  const file = await (open.format === "jats" ? download(ctx.ports.fetch, open.url) : fetchWeb(ctx, open.url));
  if (refused(file)) return isOutage(file) ? refusal(SERVICE_DOWN, file.message) : file;
  if (open.format === "pdf") return isPdf(file.bytes) ? file : refusal("NOT_OPEN", `${open.url} is no PDF.`);
  const bytes = Buffer.from(file.bytes);
  if (!bytes.includes("</article>")) return refusal(SERVICE_DOWN, `${open.url} answered without the paper.`);
  return bytes.includes("<body") ? file : refusal("NOT_OPEN", "Its open file holds only the abstract.");
}
