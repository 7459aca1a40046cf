import { z } from "zod";
import type { Write } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import { notFound } from "../base/operation.ts";
import { refusal, refused } from "../base/refusal.ts";
import { forAgent } from "../base/tools.ts";
import { addFeed, listFeed, listFeeds } from "../corpus/feed-operations.ts";
import { listedFeeds } from "../corpus/feeds.ts";
import { importAddress } from "../corpus/import/addresses.ts";
import { importLink } from "../corpus/import/operations.ts";
import { mayRead } from "../corpus/readable.ts";
import { normaliseDoi } from "../corpus/readers/doi.ts";
import { editSource } from "../corpus/source-edits.ts";
import { listSources } from "../corpus/source-operations.ts";
import { librarySource } from "../corpus/sources.ts";
import { publicUrl } from "../corpus/web/public-address.ts";
import { withSuggestions } from "./area.ts";
import { asTexts, presentTexts, suggestionKind, writesOf } from "./kind.ts";

const newFeed = suggestionKind({
  operation: addFeed.name,
  kind: "new-feed",
  label: "New feeds",
  consequence: "The next news run reads it. Its articles wait for approval until you trust it, under Library › Feeds.",
  input: addFeed.input.strict(),
  async read(ctx, input) {
    const url = publicUrl(input.url);
    if (refused(url)) return url;
    const subject = idOf("f", url.href);
    if ((await listedFeeds(ctx)).some(({ id }) => id === subject)) return refusal("EXISTS", "It is listed already.");
    return { subject, title: "A feed to follow", before: {}, after: { address: url.href } };
  },
  carryOut: (ctx, { url }) => listFeed(ctx, url),
  tool: { summary: "Suggest a feed, or a site's page of news, to follow.", input: addFeed.input, needs: "quote" },
});

const newSource = suggestionKind({
  operation: importLink.name,
  kind: "new-source",
  label: "New sources",
  consequence: "It is fetched and added to the library. An article that cites it waits for approval.",
  input: importLink.input.strict(),
  async read(_ctx, { address, kind }) {
    const subject = idOf("s", normaliseDoi(address) ?? address);
    return { subject, title: "A source for the library", before: {}, after: asTexts({ address, kind }) };
  },
  fetches: true,
  async carryOut(ctx, { address, kind }) {
    const writes: Write[] = [];
    const made = await importAddress(ctx.holding(writes), address, { kind });
    if (refused(made)) return made;
    const { id, state, code, message } = made.job;
    return state === "failed" ? refusal(code ?? "FAILED", message ?? "It could not be imported.") : { id, writes };
  },
  tool: {
    summary: "Suggest a paper by its DOI, or a page or PDF by its address, for the library.",
    input: importLink.input,
    needs: "quote",
  },
});

const sourceDetails = z.strictObject({
  ...editSource.input.pick({ id: true, title: true, authors: true }).shape,
  year: z.int().min(1000).max(2999).optional(),
  publisher: z.string().trim().min(1).max(500).optional(),
});

const sourceChange = suggestionKind({
  operation: editSource.name,
  kind: "source-details",
  label: "Details of sources",
  consequence: "Its details are corrected, and its text stays. An article that cites it then waits for approval.",
  input: sourceDetails,
  async read(ctx, { id, ...changes }) {
    const source = await librarySource(ctx, id);
    if (refused(source)) return source;
    const after = asTexts(changes);
    const before = presentTexts({ ...source, authors: source.authors.join("; ") }, after);
    return { subject: id, title: `Details of the source ${id}`, before, after };
  },
  show: async (_ctx, { id }) => ({ blocks: [{ type: "link", label: "Source", text: id, page: `library/${id}` }] }),
  carryOut: (ctx, input) => writesOf(ctx, editSource, input),
  tool: {
    summary: "Suggest a correction to the details of a source that no article cites.",
    input: sourceDetails,
    needs: "quote",
    vet: async (ctx, { id }) => !(await mayRead(ctx, id)) && notFound("source", id),
  },
});

/** What playbooks can do with feeds and sources. A feed's address may hold a key, so their list is private. */
export const librarySuggestionsArea = withSuggestions([newFeed, newSource, sourceChange], {
  tools: [forAgent(listSources, "none"), forAgent(listFeeds, "private")],
});
