import { join } from "node:path";
import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import { hashOf } from "../../core/base/ids.ts";
import type { Outside } from "../outside.ts";
import { callsOf } from "../rehearsal/conversation.ts";
import { jobOf } from "../rehearsal/jobs.ts";
import { PagesStore } from "../stand-ins/pages/store.ts";
import type { Ledger, Page } from "./ledger.ts";
import { RUN_HEADER } from "./moment.ts";
import { marksIn } from "./world/texts.ts";
import type { World } from "./world/world.ts";

const READABLE = /^text\/|json|xml/;

type Publication = Pick<World, "owner" | "ledger">;

/** Copies what the stand-ins have received into the ledger of the owner for whom it came. */
export class Witness {
  readonly #outside: Outside;
  readonly #publications: [Publication, ...Publication[]];
  readonly #pages: PagesStore;
  /** By project, path and hash. */
  readonly #seenDeployments = new Set<string>();
  readonly #seenFiles = new Map<string, Page | undefined>();
  #mailsRead = 0;
  #batchesRead = 0;

  constructor(outside: Outside, dir: string, publications: [Publication, ...Publication[]]) {
    this.#outside = outside;
    this.#publications = publications;
    this.#pages = new PagesStore(join(dir, "pages"));
  }

  /** Notes all that is new. The clock has stood at `at` since the last call. */
  note(at: number): void {
    const { mail, model, editorial, web, pages } = this.#outside;
    for (const one of mail.mailbox.all.slice(this.#mailsRead))
      this.#ledgerOf(({ address }) => one.from.includes(address)).mails.push({ ...one, at });
    this.#mailsRead = mail.mailbox.all.length;
    for (const { model, prompt, headers } of editorial.gemini.requests.splice(0)) {
      const { ledger, ...run } = this.#runOf(headers);
      ledger.images.push({ model, prompt, ...run, at });
    }
    for (const { url, headers } of web.requests.splice(0))
      this.#runOf(new Headers(headers)).ledger.webRequests.push({ url, at });
    for (const { request, usage, headers, batched } of model.calls.splice(0)) {
      const { ledger, ...run } = this.#runOf(headers);
      const marks = marksIn(JSON.stringify(request));
      ledger.modelCalls.push({ model: request.model, usage: batched ? undefined : usage, marks, ...run, at });
      if (usage && !batched) noteRequest(ledger, request, at);
    }
    this.#noteBatches(at);
    if (pages.requests.splice(0).length > 0) for (const one of this.#publications) this.#noteSite(one, at);
  }

  #noteBatches(at: number): void {
    const { batches, billed } = this.#outside.model;
    batches.advance();
    for (const kept of batches.all.slice(this.#batchesRead)) {
      const { ledger, ...run } = this.#runOf(kept.headers);
      ledger.batches.push({ ...run, kept, questions: kept.items.map(({ params }) => hashOf(JSON.stringify(params))) });
    }
    this.#batchesRead = batches.all.length;
    for (const { request, usage, headers } of billed.splice(0)) {
      const { ledger, ...run } = this.#runOf(headers);
      ledger.batchBills.push({ model: request.model, usage, ...run, at });
      noteRequest(ledger, request, at);
    }
  }

  /** What names no owner is the first one's, who alone has a mailbox for SMTP. */
  #ledgerOf(isOwner: (owner: World["owner"]) => boolean): Ledger {
    return (this.#publications.find(({ owner }) => isOwner(owner)) ?? this.#publications[0]).ledger;
  }

  #runOf(headers: Headers): { ledger: Ledger; task?: string; run?: string } {
    const [owner, task, run] = headers.get(RUN_HEADER)?.split(" ") ?? [];
    return { ledger: this.#ledgerOf(({ id }) => id === owner), task, run };
  }

  #noteSite({ ledger, owner: { project } }: Publication, at: number): void {
    for (const { id } of this.#outside.pages.deployments(project)) {
      if (!this.#seenDeployments.has(id)) ledger.deployments.push({ at });
      this.#seenDeployments.add(id);
    }
    const files = Object.entries(this.#pages.servedSite(project)?.manifest ?? {}).flatMap(([path, hash]) => {
      const key = `${project} ${path} ${hash}`;
      if (!this.#seenFiles.has(key)) {
        const { contentType, base64 } = this.#pages.asset(project, hash);
        const page = READABLE.test(contentType)
          ? { path, text: Buffer.from(base64, "base64").toString(), at }
          : undefined;
        this.#seenFiles.set(key, page);
        if (page) ledger.pages.push(page);
      }
      return this.#seenFiles.get(key) ?? [];
    });
    const before = ledger.sites.at(-1)?.files ?? [];
    if (files.length !== before.length || files.some((file, n) => file !== before[n])) ledger.sites.push({ at, files });
  }
}

function noteRequest({ claims, submissions }: Ledger, request: MessageCreateParams, at: number): void {
  const job = jobOf<{ claims?: { claim: string }[] }>(request);
  if (job?.job?.startsWith("check-")) claims.push(...(job.claims ?? []).map(({ claim }) => ({ claim, at })));
  for (const { input, output } of callsOf(request, "article_submit"))
    if (output && !submissions.some(({ title }) => title === input.title))
      submissions.push({ title: String(input.title), at });
}
