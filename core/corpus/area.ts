import type { Area } from "../base/parts.ts";
import { estimateExtraction, startExtraction } from "./extraction/operations.ts";
import { extraction, extractionCheck } from "./extraction/passes.ts";
import { addFeed, listFeeds, testFeed, trashableFeed } from "./feed-operations.ts";
import { importer } from "./import/importer.ts";
import { addSource, importLink, importUpload, listImports, showImport, supplyText } from "./import/operations.ts";
import { readPage, readStoredSource } from "./reading-tools.ts";
import { retractionWatch } from "./retractions/watch.ts";
import { searchSources } from "./search/operations.ts";
import { indexRebuild } from "./search/rebuild.ts";
import { editSource, separateSource } from "./source-edits.ts";
import { listSources, showSource, trashableSource } from "./source-operations.ts";

export const corpusArea: Area = {
  operations: [
    addFeed,
    testFeed,
    listFeeds,
    importUpload,
    importLink,
    showImport,
    listImports,
    addSource,
    supplyText,
    editSource,
    separateSource,
    listSources,
    showSource,
    searchSources,
    readStoredSource,
    readPage,
    estimateExtraction,
    startExtraction,
  ],
  tasks: [importer, retractionWatch, indexRebuild],
  routines: [extraction, extractionCheck],
  trashables: [trashableFeed, trashableSource],
};
