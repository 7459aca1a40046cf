import type { Area } from "../base/parts.ts";
import { reportPages } from "../publish/activity.ts";
import { inboundFigure, organisationsFigure, outreachFigure } from "./figures.ts";
import { realSystem } from "./system.ts";

export const transparencyArea: Area = {
  pageKinds: [reportPages],
  publicFigures: [organisationsFigure, outreachFigure, inboundFigure],
  systemSources: [realSystem],
};
