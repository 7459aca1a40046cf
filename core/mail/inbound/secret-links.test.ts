import * as fc from "fast-check";
import { expect, test } from "vitest";
import { withoutLinks } from "./secret-links.ts";

const SECRET = "5f0c9a1be27d4c3b8a60";
const LINK = `https://desk.example/interview/main/out_0123456789abcdef0123.${SECRET}`;
const SENT = [{ recipient: "ada@bakery.example", subject: "Your interview", secret: SECRET }];
const STRANGER = { from: "reader@example.org", subject: "A question" };
const OWN_WORDS = "Grüezi, our site is https://bakery.example/sourdoughbread now.";
const FILTERED = "https://filter.example/s/Qk7ZpW3vTn9";

test("a link is gone wherever it is wrapped and however it is quoted, and the sender's words stay", async () => {
  const forms = fc.constantFrom(LINK, LINK.toUpperCase(), `https://filter.example/?url=${encodeURIComponent(LINK)}`);
  await fc.assert(
    fc.property(forms, fc.integer({ min: 8, max: 100 }), fc.nat(4), (link, width, depth) => {
      const quote = link.replace(new RegExp(`.{${width}}`, "g"), `$&\n${"> ".repeat(depth)}`);
      const text = withoutLinks(`${OWN_WORDS}\n${quote}`, STRANGER, SENT);
      expect(text.replace(/[\s>]/g, "").toLowerCase()).not.toContain(SECRET.slice(-8));
      expect(text).toContain(OWN_WORDS);
    }),
    { seed: 1 },
  );
});

test.each([
  { from: "Colleague@Bakery.example", subject: "Look" },
  { from: "ada@home.example", subject: "Fwd: Your interview" },
])("a mail filter's address is cut from the mail of $from", (mail) => {
  expect(withoutLinks(`${OWN_WORDS} ${FILTERED}`, mail, SENT)).toBe(`${OWN_WORDS} https://filter.example/…`);
});

test("a stranger's coded address stays, and so does anybody's while no link is out", () => {
  expect(withoutLinks(FILTERED, STRANGER, SENT)).toBe(FILTERED);
  expect(withoutLinks(FILTERED, { from: "ada@bakery.example", subject: "Your interview" }, [])).toBe(FILTERED);
});
