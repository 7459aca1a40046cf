import { raw } from "hono/html";
import type { FC } from "hono/jsx";
import { hashOfText, MAX_CORRECTIONS } from "../../core/interviews/review.ts";
import { wordingFor } from "../../core/interviews/wording.ts";
import type { Interview, InterviewText } from "../../d1/schema/interviews.ts";
import { type PageWords, pageWordsFor } from "./interview-words.ts";

const STYLE = `
:root { color-scheme: light dark; --line: light-dark(#d8d5cc, #3a4050); --accent: light-dark(#2f44a8, #a3b4ff); }
body { max-width: 42rem; margin: 0 auto; padding: 2rem 1rem 4rem; font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0.2rem 0; }
article { margin: 2rem 0; padding: 0.5rem 0 1rem; border-block: 1px solid var(--line); font: 1.15rem/1.6 Charter, Georgia, serif; }
article h2 { font-size: 1.9rem; line-height: 1.2; }
article h3 { margin-bottom: 0; font-size: 1.15rem; }
label { display: block; margin-top: 1rem; font-weight: 600; }
small { display: block; font-weight: 400; }
input, textarea, button { max-width: 100%; margin-top: 0.4rem; font: inherit; box-sizing: border-box; }
input, textarea { font-weight: 400; }
textarea { width: 100%; padding: 0.5rem; }
button { margin: 1rem 0.6rem 0 0; padding: 0.65rem 1.2rem; border: 1px solid var(--accent); border-radius: 0.4rem; }
button { background: none; color: var(--accent); cursor: pointer; }
button[value="confirm"] { background: var(--accent); color: Canvas; font-weight: 600; }
details { margin-top: 3rem; }
[role="alert"] { padding: 0.8rem 1rem; border-left: 4px solid light-dark(#a32117, #ffa79e); background: light-dark(#fce8e5, #421d1b); }
`;

export interface Shown {
  site: string;
  organisation: string;
  row: Interview;
  /** The code of what was just refused, and what they had typed. */
  fault?: string;
  corrections?: string;
  /** They have confirmed by a link that no longer does, and a fresh one is on its way. */
  linkSent?: boolean;
}

const Text: FC<{ text: InterviewText; language: string; method: string }> = ({ text, language, method }) => (
  <article lang={language}>
    <h2>{text.title}</h2>
    <p>
      <em>{text.description}</em>
    </p>
    <p>{text.introduction}</p>
    {text.exchanges.map(({ question, passages }) => (
      <>
        <h3>{question}</h3>
        {passages.map((passage) => (
          <p>{passage}</p>
        ))}
      </>
    ))}
    <p>
      <em>{method}</em>
    </p>
  </article>
);

const Choices: FC<Shown & { words: PageWords }> = ({ row, words, corrections }) => (
  <form method="post" enctype="multipart/form-data">
    <h2>{words.yourTurn}</h2>
    <input type="hidden" name="hash" value={hashOfText(row.text)} />
    {(["portrait", "logo"] as const).map((kind) => (
      <label>
        {words[kind]}
        <small>{row[kind] && words.received}</small>
        <input type="file" name={kind} accept="image/jpeg,image/png,image/webp" />
      </label>
    ))}
    <p>
      <small>{words.pictures}</small>
    </p>
    <label>
      {words.corrections}
      <small>{words.correctionsHint}</small>
      <textarea name="corrections" rows={5} maxlength={MAX_CORRECTIONS}>
        {corrections}
      </textarea>
    </label>
    <button type="submit" name="choice" value="confirm">
      {words.confirm}
    </button>
    <button type="submit" name="choice" value="correct">
      {words.correct}
    </button>
  </form>
);

function stateOf({ stage }: Interview, { lead, states }: PageWords): string {
  if (stage === "review") return lead;
  return stage === "writing" || stage === "live" || stage === "withdrawn" ? states[stage] : states.confirmed;
}

/** What the person sees behind their link. The text is shown only while it waits for them. */
export const InterviewPage: FC<Shown> = (shown) => {
  const { site, organisation, row, fault, linkSent } = shown;
  const words = pageWordsFor(row.wishes);
  const text = row.stage === "review" && !linkSent && row.text;
  return (
    <html lang={words.lang}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${words.heading} · ${site}`}</title>
        <style>{raw(STYLE)}</style>
      </head>
      <body>
        <header>{site}</header>
        <main>
          <h1>{words.heading}</h1>
          {text && fault && <p role="alert">{words.faults[fault] ?? words.notDone}</p>}
          <p>{linkSent ? words.linkSent : stateOf(row, words)}</p>
          {text && (
            <Text text={text} language={row.wishes.language} method={wordingFor(row.wishes).method(organisation)} />
          )}
          {text && <Choices {...shown} words={words} />}
          {row.stage !== "withdrawn" && (
            <details>
              <summary>{words.withdrawal}</summary>
              <form method="post">
                <p>{words.withdrawalHint}</p>
                <button type="submit" name="choice" value="withdraw">
                  {words.withdraw}
                </button>
              </form>
            </details>
          )}
        </main>
      </body>
    </html>
  );
};
