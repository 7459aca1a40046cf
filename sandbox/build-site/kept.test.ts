import * as fc from "fast-check";
import { expect, test } from "vitest";
import { article, profile, site, startBuilder } from "../../test/site/builder.ts";

const { pages, build, kept } = await startBuilder();
for (const project of ["kept", "afresh", "emptied"]) pages.createProject(project);

const ARTICLES = 70;
const json = (kind: string, path: string, content: object) => ({ kind, path, content: JSON.stringify(content) });
const system = {
  tasks: [],
  currency: "USD",
  caps: {},
  windows: {},
  rules: [],
  lessons: [],
  runs: {},
  changes: [],
  status: { generatedAt: "2027-03-01T08:00:00Z", last24Hours: {}, total: {} },
};
const POST = {
  title: "Post",
  description: "",
  published: "2020-03-04T10:00:00Z",
  authors: [],
  categories: ["News"],
  formerPaths: [],
  html: '<a href="/2020/later/">Later</a>',
};
const head = { site: { ...site, directory: {} }, system, added: [] };

function story(n: number, meta = {}) {
  const published = new Date(Date.UTC(2026, 0, 1 + n)).toISOString();
  const sources = [{ n: 1, id: `s${n % 9}`, title: "Source", url: `https://s${n % 9}.example/`, retrieved: published }];
  const body = `Word${n} [1]. See [the next](/articles/a-${n + 1}/) and [a firm](/directory/firm-${n % 3}/).`;
  return article(`a-${n}`, { title: `Title ${n}`, published, sources, ...meta }, body);
}

type Site = Map<string, { path: string }>;
const put = (all: Site, page: { path: string }) => all.set(page.path, page);

/** Each changes what some other page shows, too. */
const CHANGES: Record<string, (all: Site, n: number) => unknown> = {
  add: (all) => put(all, story(ARTICLES)),
  backdate: (all, n) => put(all, story(100 + n, { published: "2026-01-20T12:00:00Z" })),
  retitle: (all, n) => put(all, story(n, { title: "Another title" })),
  recategorise: (all, n) => put(all, story(n, { category: "empty" })),
  remove: (all, n) => all.delete(`/articles/a-${n}/`),
  rename: (all, n) => put(all, json("alias", `/articles/new-${n}/`, { of: `/articles/a-${n}/`, current: true })),
  listFirm: (all, n) => put(all, profile("firm-1", { interviewPath: `/articles/a-${n}/` })),
  renameFirm: (all) => put(all, profile("firm-0", { name: "Another name", interviewPath: "/articles/a-5/" })),
  unlistFirm: (all) => all.delete("/directory/firm-2/"),
  fillGroup: (all) => [3, 4, 5].map((n) => put(all, profile(`firm-${n}`, { city: "Bern" }))),
  moveIn: (all) => put(all, json("post", "/2020/later/", { ...POST, formerPaths: ["/2020/later.html"] })),
  retitleInterview: (all) => put(all, story(5, { title: "Another interview", desk: "interviews" })),
};

const made = ({ log }: { log: string }) => Number(/Made (\d+) of/.exec(log)?.[1]);

async function expectAsFromNothing(all: Site, more = {}, project = "kept") {
  kept.delete("afresh");
  const results = await Promise.all(
    [project, "afresh"].map((name) => build(name, { ...head, ...more }, [...all.values()])),
  );
  for (const result of results) expect(result, result.log).toMatchObject({ step: "done", problems: [] });
  expect(pages.served(project)).toEqual(pages.served("afresh"));
  return made(results[0]) / made(results[1]);
}

function firstSite(): Site {
  const markdown = `See [tomorrow's](/articles/a-${ARTICLES}/).`;
  const all = [
    ...Array.from({ length: ARTICLES }, (_, n) => story(n, n === 5 ? { desk: "interviews" } : {})),
    profile("firm-0", { interviewPath: "/articles/a-5/" }),
    profile("firm-2"),
    json("post", "/2020/early/", POST),
    json("report", "/agent-activity/2027-03-01/", { day: "2027-03-01", title: "Report", markdown }),
  ];
  return new Map(all.map((page) => [page.path, page]));
}

test("after any changes, a release that keeps pages serves the same files as one built from nothing", async () => {
  const names = Object.keys(CHANGES);
  const order = fc.shuffledSubarray(names, { minLength: names.length });
  const targets = fc.array(fc.integer({ min: 6, max: ARTICLES - 1 }), {
    minLength: names.length,
    maxLength: names.length,
  });
  const property = fc.asyncProperty(order, targets, async (changes, at) => {
    const all = firstSite();
    await build("kept", head, [...all.values()]);
    for (const [n, name] of changes.entries()) {
      CHANGES[name](all, at[n]);
      if (n % 3 === 0) expect(await expectAsFromNothing(all)).toBeLessThan(0.9);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 1, endOnFailure: true });
});

test("a new entry in the menu, another setting, lost files at Pages and a damaged record each make all again", async () => {
  const all: Site = new Map([story(1), story(2)].map((page) => [page.path, page]));
  await build("kept", head, [...all.values()]);
  put(all, json("page", "/about/", { title: "About", menu: "header", markdown: "Us." }));
  expect(await expectAsFromNothing(all)).toBe(1);
  kept.set("emptied", kept.get("kept"));
  expect(await expectAsFromNothing(all, {}, "emptied")).toBe(1);
  expect(await expectAsFromNothing(all, { site: { ...head.site, timeZone: "Pacific/Honolulu" } })).toBe(1);
  kept.set("kept", kept.get("kept").subarray(0, 99));
  expect(await build("kept", head, [...all.values()])).toMatchObject({ step: "done" });
});
