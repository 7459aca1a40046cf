import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { startDesk, type TestDesk } from "../support/desk.ts";
import { editArticle, pathOf, withQueuedArticles } from "../transfer/support.ts";

async function open(desk: TestDesk, page: string) {
  return parseHTML(await (await fetch(`${desk.stack.url}/cockpit/main/${page}`)).text()).document;
}

/** Sends the form that has this button, as a browser would. */
async function press(desk: TestDesk, page: string, label: string) {
  const buttons = [...(await open(desk, page)).querySelectorAll("form button")];
  const form = buttons.find((button) => button.textContent.trim() === label).closest("form");
  const fields = [...form.querySelectorAll("input")].map(({ name, value }) => [name, value]);
  const { status } = await fetch(desk.stack.url + form.getAttribute("action"), {
    method: "POST",
    headers: { origin: desk.stack.url, accept: "text/html" },
    body: new URLSearchParams(fields),
    redirect: "manual",
  });
  expect(status).toBe(303);
  await desk.drain();
}

test("the buttons under Releases publish what was given up, and bring an earlier release back", async () => {
  const { desk, articles, publish } = await withQueuedArticles({ settings: { articles: { perDay: 1 } } });
  const [article] = articles;
  const onSite = async () => (await desk.visit(pathOf(article))).text();
  await publish();
  await desk.call("switch_off", { name: "publisher" });
  await editArticle(desk, article.id, (body) => body.replace(/^\w+/, "**$&**"));
  await desk.sql("update pages set state = 'failed', failures = 5 where state = 'queued'");
  await publish();
  const first = await onSite();

  await press(desk, "releases", "Retry what failed");
  expect(first).not.toMatch(/<p><strong>\w+<\/strong>/);
  expect(await onSite()).toMatch(/<p><strong>\w+<\/strong>/);
  const preview = (await open(desk, "releases")).querySelector("tbody a").href.split("/main/")[1];
  expect((await open(desk, preview)).querySelector("tbody").textContent).toContain("Its earlier version comes back");
  await press(desk, preview, "Go back to release 1");
  expect(await onSite()).not.toMatch(/<p><strong>\w+<\/strong>/);
  expect(await desk.list("release_list")).toMatchObject([{ number: 3, state: "live" }, {}, {}]);
});

test("the cost page's figures are the sums of what was charged, by day, task and model", async () => {
  const desk = await startDesk({ sample: true, publisher: false, settings: { articles: { perDay: 2 } } });
  await desk.run("content-engine");
  await desk.advance({ days: 1 });
  await desk.sql("update articles set published_at = ?", desk.stack.now().getTime());
  const charged = async (column: string) => {
    const rows = await desk.sql(`select ${column} as name, sum(settled) / 1e6 as cost from charges group by 1`);
    // The page rounds to two places, and to four below 0.1.
    return Object.fromEntries(rows.map(({ name, cost }) => [name, Number(cost.toFixed(cost < 0.1 ? 4 : 2))]));
  };
  const page = await open(desk, "costs?days=7");
  const amount = (text: string) => Number(/\d+\.\d+/.exec(text)?.[0]);
  const pairs = (selector: string) =>
    Object.fromEntries(
      [...page.querySelectorAll(selector)].map((one) => [
        one.firstElementChild.textContent,
        amount(one.lastElementChild.textContent),
      ]),
    );

  const days = await charged("day");
  expect(Object.keys(days)).toEqual(["2027-02-02", "2027-02-03"]);
  expect(pairs("tbody tr")).toEqual(days);
  expect(pairs(".bar p")).toEqual({
    Today: days["2027-02-03"],
    ...(await charged("'This month'")),
    ...(await charged("task")),
    ...(await charged("model")),
  });
  const heights = [...page.querySelectorAll(".chart rect")].map((column) => Number(column.getAttribute("height")));
  expect(heights.slice(0, 5)).toEqual([0, 0, 0, 0, 0]);
  expect(heights[6] / heights[5]).toBeCloseTo(days["2027-02-03"] / days["2027-02-02"], 1);
  const [{ each }] = await desk.sql("select sum(settled) / 3e6 as each from charges");
  expect(amount(page.querySelector("main").textContent.split("Cost per published article")[1])).toBeCloseTo(each, 2);

  // In March those days are reached by turning back.
  await desk.moveClock({ days: 30 });
  const march = await open(desk, "costs?days=365");
  const shown = (one) => one.querySelector("main").textContent;
  expect(shown(march)).toMatch(/2027-02-04 to 2027-03-05.*Articles published0.*Nothing was spent/);
  const earlier = march.querySelector(".pager a").getAttribute("href").split("/").at(-1);
  expect(shown(await open(desk, earlier))).toMatch(/2027-01-05 to 2027-02-03.*NewestSpent.*Articles published3/);
  expect(await desk.call("article_costs", { until: "2027-02-02" })).toMatchObject({ published: 0 });
  expect((await desk.call("cost_show", { days: 1, until: "2030-01-01" })).byDay).toEqual([
    { name: "2027-03-05", cost: 0 },
  ]);
  for (const until of ["2027-02-30", "0000-01-01", "March"])
    await expect(desk.call("cost_show", { until })).rejects.toThrow("a day such as");
});
