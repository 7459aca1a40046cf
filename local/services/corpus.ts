import { type CrossrefStandIn, crossrefStandIn } from "../stand-ins/crossref.ts";
import type { Services, ServicesOptions } from "./services.ts";

export interface CorpusServices extends Services {
  crossref: CrossrefStandIn;
}

/** Crossref needs no key, so only a rehearsal does without the real one. */
export function startCorpusServices({ now, rehearsal }: ServicesOptions): CorpusServices {
  const crossref = crossrefStandIn({ now });
  return { crossref, hosts: rehearsal ? { "api.crossref.org": crossref } : {}, config: {} };
}
