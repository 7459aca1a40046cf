import { GEMINI_HOST } from "../../core/editorial/images/gemini.ts";
import { type GeminiStandIn, geminiStandIn } from "../stand-ins/gemini.ts";
import type { Services, ServicesOptions } from "./services.ts";

export interface EditorialServices extends Services {
  gemini: GeminiStandIn;
}

/** A rehearsal gets the stand-in. Otherwise it is the real Gemini, or without its key a cover for every article. */
export function startEditorialServices({ rehearsal }: ServicesOptions): EditorialServices {
  const apiKey = "rehearsal-gemini-key";
  const gemini = geminiStandIn({ apiKey });
  return rehearsal
    ? { gemini, hosts: { [GEMINI_HOST]: gemini }, config: { GEMINI_API_KEY: apiKey } }
    : { gemini, hosts: {}, config: { GEMINI_API_KEY: process.env.GEMINI_API_KEY ?? "" } };
}
