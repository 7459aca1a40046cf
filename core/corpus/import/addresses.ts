import type { Context } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { lookUp, notAtCrossref, paperOfWork } from "../crossref.ts";
import { combined, fetchOpenText, lookUpPaper, paperIdIn } from "../literature/papers.ts";
import { doiUrl, type PaperId } from "../literature/service.ts";
import { sameHost } from "../web/public-address.ts";
import { fetchWeb } from "../web/read-web.ts";
import { fail, importPaper, newJob, type Progress, takeBytes, type Wishes } from "./intake.ts";

function unknown(ctx: Context, id: PaperId): Refusal {
  return "doi" in id
    ? refusal("DOI_UNKNOWN", `${notAtCrossref(ctx, id.doi)} Check it, or import the paper's file.`)
    : refusal("PMID_UNKNOWN", `No paper with the PMID ${id.pmid} was found. Check it, or import the paper's file.`);
}

/** The details come from Crossref where it has them, and the text from a service that has it open. */
async function importById(ctx: Context, id: PaperId, wishes: Wishes): Promise<Progress | Refusal> {
  const [registered, open] = await Promise.all(["doi" in id ? lookUp(ctx, id.doi) : undefined, lookUpPaper(ctx, id)]);
  const own = !refused(registered) && registered?.work ? await paperOfWork(registered.work) : undefined;
  const paper = own && open.paper ? combined(own, open.paper) : (own ?? open.paper);
  const name = "doi" in id ? id.doi : `PMID ${id.pmid}`;
  if (paper) return importPaper(ctx, paper, open.failure ?? (await fetchOpenText(ctx, paper)), wishes, name);
  const job = newJob(ctx, name, "doi" in id ? doiUrl(id.doi) : null, wishes);
  return fail(ctx, job, refused(registered) ? registered : (open.failure ?? unknown(ctx, id)));
}

/** Imports a DOI or a PMID in any of their spellings, or what lies at a web address. */
export async function importAddress(ctx: Context, address: string, wishes: Wishes): Promise<Progress | Refusal> {
  const id = paperIdIn(address);
  if (id) return importById(ctx, id, wishes);
  if (!/^https?:\/\//i.test(address))
    return refusal("INVALID_INPUT", `${address} is not a DOI, a PMID or an address that starts with https://.`);
  const file = await fetchWeb(ctx, address);
  if (refused(file)) return fail(ctx, newJob(ctx, address, address, wishes), file);
  const job = newJob(ctx, address, file.url, wishes);
  const message = sameHost(address, file.url)
    ? null
    : `It led to another host, so an article that cites it waits for you. To trust it, import ${file.url}`;
  return takeBytes(ctx, { ...job, vouched: job.vouched && !message, message }, file.bytes, file.contentType);
}
