import type { Area } from "../base/parts.ts";
import { addPageImage, imageDocument } from "./images.ts";
import { ownPages, pageDocument } from "./pages.ts";

export const ownPagesArea: Area = {
  operations: [addPageImage],
  documentKinds: [pageDocument, imageDocument],
  pageKinds: [ownPages],
};
