import { raw } from "hono/html";
import type { FC } from "hono/jsx";
import type { Block } from "../../../core/governance/approvals/view.ts";
import { pathTo, useVisit } from "../visit.ts";
import { Badge, Link, OutsideLink } from "./text.tsx";

type Claim = Extract<Block, { type: "claims" }>["claims"][number];

/** A unified diff. */
export const Diff: FC<{ diff: string }> = ({ diff }) => {
  const lines = diff.split("\n").filter((line) => line !== "" && !line.startsWith("\\"));
  if (lines.length === 0) return <p class="muted">Nothing changed.</p>;
  return (
    <pre class="diff">
      {lines.map((line) => {
        if (line.startsWith("+")) return <ins>{line}</ins>;
        if (line.startsWith("-")) return <del>{line}</del>;
        return <span class={line.startsWith("@@") ? "muted" : undefined}>{line}</span>;
      })}
    </pre>
  );
};

const ClaimWithQuotes: FC<Claim> = ({ claim, passed, verdict, quotes }) => (
  <li>
    <div>
      <p>{claim}</p>
      <p class="muted">
        <Badge state={passed ? "passed" : "not passed"} tone={passed ? "good" : "bad"} /> {verdict}
      </p>
    </div>
    <div>
      {quotes.length === 0 && !passed && <p class="muted">No quote supports this.</p>}
      {quotes.map(({ source, page, before, quote, after, translation }) => (
        <figure>
          <blockquote>
            {before}
            <mark>{quote}</mark>
            {after}
          </blockquote>
          {translation && (
            <p>
              <strong>Machine translation:</strong> {translation}
            </p>
          )}
          <figcaption>{page === null ? source : `${source}, page ${page}`}</figcaption>
        </figure>
      ))}
    </div>
  </li>
);

const Content: FC<{ block: Block }> = ({ block }) => {
  switch (block.type) {
    case "text":
      return <p class="written">{block.text}</p>;
    case "html":
      // A path in a preview means the publication, which has another host name.
      return (
        <div class="prose">{raw(block.html.replaceAll('<a href="/', `<a href="${pathTo(useVisit(), "site/")}`))}</div>
      );
    case "link":
      return <Link to={block.page.split("/").map(encodeURIComponent).join("/")}>{block.text}</Link>;
    case "diff":
      return <Diff diff={block.diff} />;
    case "image":
      return (
        <figure>
          <img src={block.url} alt={block.alt} />
          <figcaption>Alternative text: {block.alt}</figcaption>
        </figure>
      );
    case "list":
      if (block.items.length === 0) return <p class="muted">None.</p>;
      return (
        <ul class="items">
          {block.items.map(({ text, url, note }) => (
            <li id={/^\[(\d+)\]/.exec(text)?.[1]?.replace(/^/, "ref-")}>
              <OutsideLink url={url}>{text}</OutsideLink> {note && <span class="muted">{note}</span>}
            </li>
          ))}
        </ul>
      );
    case "claims":
      return (
        <ol class="claims">
          {block.claims.map((claim) => (
            <ClaimWithQuotes {...claim} />
          ))}
        </ol>
      );
  }
};

/** What is proposed and its evidence. Belongs inside a `Panel`. */
export const Blocks: FC<{ blocks: Block[] }> = ({ blocks }) => (
  <>
    {blocks.map((block) => (
      <div class="block">
        <h3>{block.label}</h3>
        <Content block={block} />
      </div>
    ))}
  </>
);
