import { expect, test } from "vitest";
import { storedArticle } from "../../core/transfer/portable-article.ts";
import { SAMPLE_WEBHOOK } from "../../local/services/site.ts";
import { release } from "../site/support.ts";
import { LINEN, RAILS, studiesDesk } from "./support.ts";

/** A desk with one article on towels, which has come as far as it can without a person. */
async function withArticle(more = "", settings = {}, fields = {}) {
  const scene = await studiesDesk({ articles: { correctionRounds: 0 }, ...settings });
  const { desk } = scene;
  const paper = await scene.source(RAILS);
  await scene.commission("Heated rails", [paper], `${RAILS.sentence} [@${paper}].${more}`, fields);
  const [{ id }] = await desk.list("article_list");
  return {
    ...scene,
    id,
    meta: async () => storedArticle(await scene.queued()).meta,
    block: async (kind: string, label: string) =>
      (await scene.waiting(kind)).view.blocks.find((one) => one.label === label),
    textAt: async (path: string) => (await desk.visit(path)).text(),
    async edit(change: (text: string) => string, input = {}, as: "person" | "call" = "person") {
      const { revision, view } = await desk.call("article_show", { id });
      await desk[as]("article_edit", { id, revision, text: change(view.editable), ...input });
      await desk.drain();
    },
  };
}

const ASSESSMENT = "\n\n> [!assessment low]\n> A heated rail may be worth having.";

test("a person signs an assessment singly and by name, and a changed claim voids the signature", async () => {
  const { desk, approve, waiting, edit, meta, queued, textAt } = await withArticle(ASSESSMENT);
  const { id, hash, view } = await waiting("assessment");
  expect(view.actions[0].operation).toBe("person_name");
  await expect(approve("assessment")).rejects.toMatchObject({ code: "NO_DISPLAY_NAME" });
  await expect(desk.call("person_name", { name: "A Token" })).rejects.toMatchObject({ code: "NEEDS_PERSON" });
  await expect(desk.person("person_name", { name: "operator@nightdesk.example" })).rejects.toThrow(
    "not a mail address",
  );
  await desk.person("person_name", { name: "Ada Sample", url: "https://ada.example/" });
  await expect(desk.call("approval_decide", { id, hash, decision: "approve" })).rejects.toMatchObject({
    code: "NEEDS_PERSON",
  });
  const all = await fetch(`${desk.stack.url}/cockpit/main/approvals/kind/assessment`, {
    method: "POST",
    headers: { origin: desk.stack.url },
    body: new URLSearchParams({ shown: JSON.stringify([{ id, hash }]), ticked: id }),
    redirect: "manual",
  });
  expect([all.status, await queued()]).toEqual([303, undefined]);

  await approve("assessment");
  const ada = { name: "Ada Sample", url: "https://ada.example/" };
  const signed = await meta();
  expect(signed).toMatchObject({ signature: { name: ada.name }, reviewers: [ada] });

  await expect(edit((text) => text.replace("keyword:", "authors: [Bo Nobody]\nkeyword:"))).rejects.toThrow("Bo Nobody");
  await edit((text) => text.replace("keyword:", "authors: [Ada Sample]\nsearchTitle: Rails for towels\nkeyword:"));
  await approve("assessment");
  await edit((text) => text.replace("keyword: ", "keyword: sample "));
  expect(await meta()).toMatchObject({ keyword: "sample Heated rails", signature: { name: ada.name }, authors: [ada] });
  await release(desk);
  const page = await textAt("/articles/heated-rails/");
  for (const shown of [
    "Signed by Ada Sample",
    "<title>Rails for towels",
    '"reviewedBy":[{"@type":"Person","name":"Ada Sample"',
    "Written by an AI",
  ])
    expect(page).toContain(shown);
  expect(page).not.toContain("operator@");

  for (const [from, to] of [
    ["low]", "high]"],
    ["In the village", "At the village"],
  ]) {
    await edit((text) => text.replace(from, to));
    expect(await queued()).toBeUndefined();
    await desk.decide((await waiting("assessment")).id, "reject");
  }
});

test("claims are overruled one by one, and each is marked on the page, in lists, in the feed and in the webhook", async () => {
  const wrong = { title: "Rails dry 99 towels" };
  const { desk, approve, block, textAt } = await withArticle(
    " Then 7 caught fire.",
    { announcements: { webhook: SAMPLE_WEBHOOK } },
    wrong,
  );
  const deciding = async () =>
    (await block("failed-claims", "The claim that you decide")).claims.map(({ claim }) => claim);
  expect(await deciding()).toEqual([wrong.title]);
  await approve("failed-claims");
  expect(await deciding()).toEqual(["Then 7 caught fire."]);
  await approve("failed-claims");
  await approve("article");
  await release(desk);

  const flagged = (text: string) => `<mark>${text}</mark> <small class="flag">not confirmed</small>`;
  const page = await textAt("/articles/heated-rails/");
  for (const shown of [flagged(wrong.title), flagged("Then 7 caught fire."), "2 statements not confirmed"])
    expect(page).toContain(shown);
  expect(await textAt("/")).toContain(flagged(wrong.title));
  const elsewhere = [
    page,
    await textAt("/feed.xml"),
    await textAt("/system/changelog/"),
    JSON.stringify(desk.outside.site.webhook.received),
  ];
  for (const text of elsewhere) {
    expect(text).toContain(`${wrong.title} (not confirmed)`);
    expect(text).not.toMatch(/99 towels(?! \(not confirmed|<\/mark>)/);
  }
});

test("a slug that fails can be changed at the gate, but not once it has gone out", async () => {
  const { desk, approve, waiting, edit, meta } = await withArticle("", {}, { slug: "rails-kill-340" });
  const { editable } = (await waiting("failed-claims")).view;
  await approve("failed-claims", { edit: editable.replace("rails-kill-340", "rails") });
  await approve("article");
  expect([(await meta()).slug, (await desk.list("article_list"))[0].slug]).toEqual(["rails", "rails"]);
  await expect(edit((text) => text.replace("keyword:", "slug: other\nkeyword:"))).rejects.toThrow("article_rename");
});

test("a notice goes with one edit and is shown at its gate, and a changed figure in the headline brings one", async () => {
  const { desk, approve, block, waiting, edit, meta } = await withArticle(
    "",
    {},
    { title: "Towels dry after 3 hours" },
  );
  await approve("article");
  await release(desk);
  await edit((text) => text.replace("were dry after 3", "were dry after 8"), { correction: "It takes 8 hours." });
  expect(await block("failed-claims", "Correction notice")).toMatchObject({ text: "It takes 8 hours." });
  expect((await waiting("failed-claims")).view.editable).toContain("correction: It takes 8 hours.");
  await edit((text) => text.replace("after 8", "after 3"));
  expect(await block("article", "Correction notice")).toBeUndefined();
  await approve("article");
  expect((await meta()).corrections).toBeUndefined();

  await edit((text) => text.replace("Towels dry after 3 hours", "Towels dry soon"));
  expect((await meta()).corrections).toEqual([{ date: expect.any(String) }]);
});

test("a live article goes back to draft despite the kill switch, and returns to its address with its date", async () => {
  const { desk, id, approve, source, commission, textAt } = await withArticle();
  await approve("article");
  await release(desk);
  const paper = await source(LINEN);
  await commission("Linen", [paper], `${LINEN.sentence} [@${paper}]. See [rails](/articles/heated-rails/).`);
  await approve("article");
  await release(desk);
  const { publishedAt } = await desk.call("article_show", { id });
  const status = async () => (await desk.visit("/articles/heated-rails/")).status;

  await expect(desk.person("article_republish", { id })).rejects.toMatchObject({ code: "WRONG_STAGE" });
  await desk.call("switch_off", { name: "global" });
  await desk.call("article_unpublish", { id });
  await expect(desk.call("article_unpublish", { id })).rejects.toMatchObject({ code: "WRONG_STAGE" });
  await desk.drain();
  expect([await status(), (await desk.call("article_show", { id })).state]).toEqual([404, "draft"]);
  expect(await textAt("/articles/linen/")).not.toContain("heated-rails");

  await desk.person("switch_on", { name: "global" });
  await desk.call("article_republish", { id });
  await desk.drain();
  await desk.decide((await desk.list("approval_list", { kind: "article" }))[0].id, "reject");
  await desk.person("article_republish", { id });
  await desk.drain();
  await release(desk);
  expect([await status(), await desk.call("article_show", { id })]).toMatchObject([
    200,
    { state: "live", publishedAt },
  ]);
});

test("an alt text with a figure of its own gives way to fixed words", async () => {
  const { desk, id, scripts, approve, meta } = await withArticle();
  scripts.brief = (answer) => ({ ...answer, alt: "The 340 burnt towels" });
  scripts.inspect = () => ({ lettering: false, altFits: true });
  await desk.person("image_regenerate", { id });
  await desk.drain();
  await approve("article");
  expect((await meta()).image?.alt).toBe("Illustration made by an AI");
});
