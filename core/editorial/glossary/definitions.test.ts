import { expect, test } from "vitest";
import { definitionRefusal, readDefinitions, writeDefinitions } from "./definitions.ts";
import { withSuccessors } from "./recheck.ts";
import { shippedTerms } from "./shipped.ts";

const judged = (definition: string, term = "sample") => definitionRefusal({ term, definition, forms: [] })?.message;

test.each([
  ["A herb that cures colds.", "effect"],
  ["Ein Kraut, das nachweislich beruhigt.", "effect"],
  ["A drug that is generally safe.", "safety"],
  ["Ein Schlafmittel ohne Nebenwirkungen.", "safety"],
  ["A diet that 𝟗𝟎 % stick to.", "figure"],
  ["Ein Ausschlag, den 3 von 40 bekamen.", "figure"],
  ["A dummy treatment [@s_1].", "citation"],
])("%s is more than a definition", (text, what) => expect(judged(text)).toContain(what));

test("a scale's range, a purpose and the figure in a term's own name are part of a definition", () => {
  expect(judged("A scale from 0 to 10, on which more is worse.")).toBeUndefined();
  expect(judged("A drug that is meant to prevent clots.")).toBeUndefined();
  expect(judged("The range that holds the true value in 95% of studies.", "95% confidence interval")).toBeUndefined();
});

test.each(["en-GB", "de"])(
  "%s has all shipped terms, which only define, share no form and survive an edit",
  (language) => {
    const terms = shippedTerms(language);
    const forms = terms.flatMap(({ term, forms }) => [term, ...forms]);
    expect(terms).not.toEqual([]);
    expect(terms).toHaveLength(shippedTerms("en").length);
    expect(terms.flatMap((term) => definitionRefusal(term) ?? [])).toEqual([]);
    expect(new Set(forms).size).toBe(forms.length);
    expect(readDefinitions(writeDefinitions(terms).replaceAll("\n", "\r\n"))).toEqual(terms);
  },
);

test("an entry that cannot be read is named", () => {
  expect(readDefinitions("bias: A flaw in a study.\n\nno colon here")).toMatchObject({
    message: expect.stringContaining('"no colon here" cannot be read'),
  });
});

test("a changed entry's citations follow it, a removed one's go, and code and other sources stay", () => {
  const successors = new Map([
    ["g_1", "g_2"],
    ["g_3", undefined],
  ]);
  expect(withSuccessors("A [@g_1]. B [@g_3]. C [@g_3][@s_1]. `[@g_1]`", successors)).toBe(
    "A [@g_2]. B. C [@s_1]. `[@g_1]`",
  );
});
