import { SAMPLE_LITERATURE } from "../sample/found-papers.ts";
import { type CrossrefStandIn, crossrefStandIn } from "../stand-ins/crossref.ts";
import { europePmcStandIn } from "../stand-ins/literature/europe-pmc.ts";
import { openAlexStandIn } from "../stand-ins/literature/openalex.ts";
import { Literature } from "../stand-ins/literature/papers.ts";
import type { Services, ServicesOptions } from "./services.ts";

export interface CorpusServices extends Services {
  crossref: CrossrefStandIn;
  /** The papers that the two services below hold. */
  literature: Literature;
  europePmc: ReturnType<typeof europePmcStandIn>;
  openAlex: ReturnType<typeof openAlexStandIn>;
}

/** These need no key, so only a rehearsal does without the real ones. */
export function startCorpusServices({ now, rehearsal }: ServicesOptions): CorpusServices {
  const crossref = crossrefStandIn({ now });
  const literature = new Literature(now);
  for (const paper of SAMPLE_LITERATURE) literature.add(paper);
  const europePmc = europePmcStandIn(literature);
  const openAlex = openAlexStandIn(literature, now);
  const hosts = { "api.crossref.org": crossref, "www.ebi.ac.uk": europePmc, "api.openalex.org": openAlex };
  const config = rehearsal ? {} : { OPENALEX_API_KEY: process.env.OPENALEX_API_KEY ?? "" };
  return { crossref, literature, europePmc, openAlex, hosts: rehearsal ? hosts : {}, config };
}
