import * as fc from "fast-check";
import MailComposer from "nodemailer/lib/mail-composer";
import { expect, test } from "vitest";
import { wordingFor } from "../../interviews/wording.ts";
import { readMail } from "../reading/read-mail.ts";
import { PERSONAL_LINK } from "../signing.ts";
import { blankLinks } from "./blank-links.ts";

const SECRET = "5f0c9a1be27d4c3b8a60";
const LINK = `https://desk.example/interview/main/out_0123456789abcdef0123.${SECRET}`;
const OWN_WORDS = "Grüezi, our site is https://bakery.example/new now.";
const LETTERS = ["en", "de"].flatMap((language) => {
  const words = wordingFor({ language, form: "formal" });
  return [words.review(30), words.freshLink, words.remindOfText];
});

/** How the link comes back, and the part of it that must not stay. */
const FORMS = [
  [LINK, SECRET],
  [`${LINK.slice(0, -9)}\n${LINK.slice(-9)}`, SECRET],
  [`https://filter.example/?url=${encodeURIComponent(LINK)}&data=1`, SECRET],
  ["https://filter.example/s/Qk7ZpW3vTn9", "Qk7ZpW3vTn9"],
] as const;

const build = (mail: object) => new MailComposer({ from: "ada@bakery.example", ...mail }).compile().build();

async function textIn(raw: Uint8Array): Promise<string> {
  const mail = await readMail(raw);
  return mail.attachments.length > 0 ? textIn(mail.attachments[0].bytes) : mail.fullText;
}

test("a link is gone however it is quoted, encoded or forwarded, and the sender's words stay", async () => {
  const how = fc.record({
    letter: fc.constantFrom(...LETTERS),
    form: fc.constantFrom(...FORMS),
    indent: fc.nat(75),
    html: fc.boolean(),
    textEncoding: fc.constantFrom("quoted-printable", "base64"),
    attachedAs: fc.constantFrom(undefined, "message/rfc822", "application/octet-stream"),
  });
  await fc.assert(
    fc.asyncProperty(how, async ({ letter, form: [link, secret], indent, html, textEncoding, attachedAs }) => {
      const quote = letter.replace(PERSONAL_LINK, " ".repeat(indent) + link);
      const body = html
        ? { html: `<p>${OWN_WORDS}</p><blockquote>${quote.replaceAll("\n", "<br>")}</blockquote>` }
        : { text: `${OWN_WORDS}\n\n${quote.replace(/^/gm, "> ")}` };
      const content = await build({ ...body, textEncoding });
      const raw = attachedAs
        ? await build({ text: "See", attachments: [{ content, contentType: attachedAs }] })
        : content;
      expect((await textIn(raw)).replace(/[\s>]/g, "")).toContain(secret);

      blankLinks(raw, [{ secret: SECRET, text: letter }]);
      const text = await textIn(raw);
      expect(text.replace(/[\s>]/g, "")).not.toContain(secret.slice(-8));
      expect(text).toContain(OWN_WORDS);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("a mail without the link is stored byte for byte", async () => {
  const raw = await build({ text: `An interview? ${OWN_WORDS}`, attachments: [{ content: Buffer.alloc(5000, "é") }] });
  const before = Buffer.from(raw);
  blankLinks(raw, [{ secret: SECRET, text: LETTERS[0]! }]);
  expect(raw.equals(before)).toBe(true);
});
