import type { FC } from "hono/jsx";
import type { ShownClaim } from "../../../core/governance/approvals/view.ts";
import { Badge, Link, OutsideLink, type Tone } from "./text.tsx";
import { Words } from "./words.tsx";

const TONES: Record<string, Tone> = { failed: "bad", overruled: "warn", omitted: "warn", passed: "good" };

const standingOf = ({ standing, passed }: ShownClaim) => standing ?? (passed ? "passed" : "failed");

const Quote: FC<ShownClaim["quotes"][number]> = ({ source, page, before, quote, after, translation, link, scan }) => (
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
    <figcaption>
      {link ? <Link to={link}>{source}</Link> : source}
      {page !== null && `, page ${page}`}
      {scan && (
        <>
          . A model transcribed it: <OutsideLink url={scan}>compare the original page</OutsideLink>
        </>
      )}
    </figcaption>
  </figure>
);

/** A claim and its verdict, and beside or below them its quotes. */
export const Evidence: FC<{ claim: ShownClaim }> = ({ claim }) => (
  <div class={`evidence ${TONES[standingOf(claim)]}`}>
    <div>
      {claim.edit ? <Words {...claim.edit} /> : <p class="claim">{claim.claim}</p>}
      <p class="muted">
        <Badge state={standingOf(claim)} tone={TONES[standingOf(claim)]} /> {claim.verdict}
      </p>
    </div>
    <div>
      {claim.quotes.length === 0 && !claim.passed && <p class="muted">No quote supports this.</p>}
      {claim.quotes.map((quote) => (
        <Quote {...quote} />
      ))}
    </div>
  </div>
);

export const Claims: FC<{ claims: ShownClaim[] }> = ({ claims }) => (
  <ol class="claims">
    {claims.map((claim) => (
      <li>
        <Evidence claim={claim} />
      </li>
    ))}
  </ol>
);
