import { and, eq, isNotNull, ne, or } from "drizzle-orm";
import { pages } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import { addressOf, pathsBehind, RESERVED_NAMES } from "../base/addresses.ts";
import type { DocumentKind } from "../governance/documents/documents.ts";
import { OWN_PAGE } from "../governance/documents/site-files.ts";
import { plainPages } from "../publish/plain-pages.ts";
import { newChange, type PageKind, queuePage } from "../publish/queue.ts";
import { readOwnPage } from "./format.ts";

export const ownPages: PageKind = { ...plainPages("page"), outsideRollback: true };

const nameOf = (document: string) => OWN_PAGE.exec(document)?.[1] ?? "";

/** Where the site serves the document `pages/NAME.md`. */
export const pagePath = (document: string): string => `/${nameOf(document)}/`;

function nameProblem(name: string): string | undefined {
  if (name === "imprint" || name === "privacy") return `The site has this page. Write its text in site.${name}.`;
  if (name === "index" || RESERVED_NAMES.includes(name))
    return `The site uses the name ${name} itself. Choose another.`;
}

export const pageDocument: DocumentKind = {
  matches: OWN_PAGE,
  problems(body, _set, _areas, path) {
    const message = nameProblem(nameOf(path));
    return message ? [{ line: 1, message }] : readOwnPage(body).problems;
  },
  loosens: () => ["It goes onto the site unchecked, as the publisher's own words. By approving you declare it yours."],
  warnings: (_ctx, path, { bodies }) =>
    readOwnPage(bodies.get(path) ?? "")
      .images.filter((image) => !bodies.has(image))
      .map((image) => `${image} is not there yet, so the page lacks that image.`),
  async conflicts(ctx, _body, document) {
    const [path, { site }] = [pagePath(document), ctx.settings];
    const others = pathsBehind(site, path).filter((other) => other !== path && addressOf(site, other) === path);
    const isPost = and(
      eq(pages.path, path),
      eq(pages.kind, "post"),
      ne(pages.state, "retired"),
      isNotNull(pages.content),
    );
    const taken = await ctx.store.count(pages, or(isPost, and(among(pages.path, others), eq(pages.state, "live"))));
    return taken > 0
      ? [{ line: 1, message: `An article, a post or a profile is served at ${path}. Choose another name.` }]
      : [];
  },
  changed(ctx, { path: subject, version: revision, body }) {
    const content = body === undefined ? null : JSON.stringify(readOwnPage(body).page);
    return queuePage(ctx, { kind: ownPages.kind, path: pagePath(subject), subject, revision, content }, newChange());
  },
};
