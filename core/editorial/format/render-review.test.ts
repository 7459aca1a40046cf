import * as fc from "fast-check";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { splitClaims } from "../claims/split.ts";
import { renderReview } from "./render-review.ts";

const sources = [{ n: 1, term: true }, { n: 2 }, { n: 3 }];

function review(body: string) {
  const claims = splitClaims({ meta: { title: "", description: "", language: "en" }, body }).map((piece) => ({
    claim: piece.text,
    standing: piece.text.includes("fell") ? "failed" : undefined,
    at: piece,
  }));
  const { html, reached } = renderReview({ body, claims, sources, language: "en", siteUrl: "https://a.example" }, "x");
  return { claims, reached, document: parseHTML(`<main>${html}</main>`).document };
}

test("a sentence is one piece whatever its markup, with the number that readers see", () => {
  const { document } = review("It **rose** a [lot](/a/) then [2]. It fell [2][3]. Nobody knows.\n\n7. Left <b>.");
  expect([...document.querySelectorAll(".sentence")].map((one) => [one.className, one.textContent])).toEqual([
    ["sentence passed", "It rose a lot then.1"],
    ["sentence failed", "It fell.1,2 failed"],
    ["sentence passed", "Nobody knows."],
    ["sentence passed", "Left"],
  ]);
  expect(document.querySelector("b, a label, a button")).toBeNull();
});

test("every label opens the evidence of the claim that holds its words", async () => {
  const pieces = [
    "Ab cd. ",
    "*Ef. Gh* ",
    "ij [2]. ",
    "`kl` ",
    "[Mn](/a/) ",
    "\n\n",
    "\n\n## Op ",
    "\n\n4. Qr ",
    "![St](/i.png) ",
  ];
  const table = "\n\n| Uv | Wx |\n|---|---|\n| Yz [3] | 5 |\n\n";
  const holds = fc.property(fc.array(fc.constantFrom(...pieces, table), { maxLength: 14 }), (parts) => {
    const { claims, reached, document } = review(parts.join(""));
    for (const label of document.querySelectorAll("label")) {
      const index = Number(
        document.getElementById(label.getAttribute("for")).getAttribute("popovertarget").split("-")[2],
      );
      expect(reached).toContain(index);
      expect(claims[index].claim.replace(/\W/g, "")).toContain(label.textContent.replace(/\W/g, ""));
    }
  });
  await fc.assert(holds, { seed: 1 });
});
