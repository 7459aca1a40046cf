import type { Area } from "../base/parts.ts";
import { estimateExtraction, startExtraction } from "./extraction/operations.ts";
import { extraction, extractionCheck } from "./extraction/passes.ts";
import { addFeed, listFeeds, testFeed, trashableFeed } from "./feed-operations.ts";
import { importer } from "./import/importer.ts";
import { addSource, importLink, importUpload, listImports, showImport, supplyText } from "./import/operations.ts";
import { searchFlow, searchSweep } from "./literature/flow.ts";
import {
  addSearch,
  editSearch,
  keepHit,
  listHits,
  listSearches,
  searchNow,
  showSearch,
  trashableSearch,
} from "./literature/operations.ts";
import { screening } from "./literature/screening.ts";
import { fetchPaper, searchLiterature } from "./literature/tools.ts";
import { literatureWatch } from "./literature/watching.ts";
import { readPage, readStoredSource } from "./reading-tools.ts";
import { retractionWatch } from "./retractions/watch.ts";
import { searchSources } from "./search/operations.ts";
import { indexRebuild } from "./search/rebuild.ts";
import { editSource, separateSource } from "./source-edits.ts";
import { listSources, showSource, trashableSource } from "./source-operations.ts";
import { estimateTranscription, startTranscription } from "./transcription/operations.ts";
import { transcriber } from "./transcription/transcriber.ts";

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
    estimateTranscription,
    startTranscription,
    addSearch,
    editSearch,
    searchNow,
    listSearches,
    showSearch,
    listHits,
    keepHit,
    searchLiterature,
    fetchPaper,
  ],
  tasks: [importer, retractionWatch, indexRebuild, literatureWatch],
  routines: [extraction, extractionCheck, screening, transcriber],
  flows: [searchFlow],
  sweeps: [searchSweep],
  trashables: [trashableFeed, trashableSource, trashableSearch],
};
