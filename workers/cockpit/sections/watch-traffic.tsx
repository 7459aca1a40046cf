import { Hono } from "hono";
import type { FC } from "hono/jsx";
import { pathsBehind } from "../../../core/base/addresses.ts";
import type { Context } from "../../../core/base/context.ts";
import { articlePath } from "../../../core/editorial/format/article-file.ts";
import { showTraffic } from "../../../core/watch/traffic/traffic.ts";
import { articles } from "../../../d1/schema/editorial.ts";
import type { Ranking } from "../../../d1/schema/watch.ts";
import { among } from "../../../d1/store.ts";
import { page } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { percent } from "../ui/charts.tsx";
import { Empty, Panel, Table } from "../ui/lists.tsx";
import { PeriodChoice, periodIn } from "../ui/period.tsx";
import { counted } from "../ui/text.tsx";
import { read } from "../visit.ts";

const TOP = 20;
const BASE = 140;
const SHOWN = 10;

/** A column a day. A day without figures is a pale band, since a gap would read as zero. */
const CountChart: FC<{ what: string; days: { day: string; count: number | null }[] }> = ({ what, days }) => {
  const known = days.flatMap(({ count }) => count ?? []);
  if (known.length === 0) return <Empty>No figures for this time.</Empty>;
  const most = Math.max(...known);
  const y = (count: number | null) => (count === null ? TOP : Math.round(BASE - (count / most || 0) * (BASE - TOP)));
  const unknown = days.length - known.length;
  return (
    <>
      <svg
        class="chart"
        width="100%"
        height={BASE + 22}
        role="img"
        aria-label={`${what} by day. The most was ${most}.`}
      >
        {days.map(({ day, count }, n) => (
          <rect
            class={count === null ? "unknown" : undefined}
            x={percent((n + 0.12) / days.length)}
            width={percent(0.76 / days.length)}
            y={y(count)}
            height={BASE - y(count)}
          >
            <title>{`${day}: ${count ?? "unknown"}`}</title>
          </rect>
        ))}
        <line class="cap" x2="100%" y1={TOP} y2={TOP} />
        <text y={TOP - 6}>{most}</text>
        <line x2="100%" y1={BASE} y2={BASE} />
        <text y={BASE + 18}>{days[0]?.day}</text>
        <text x="100%" y={BASE + 18} text-anchor="end">
          {days.at(-1)?.day}
        </text>
      </svg>
      <small>
        {known.reduce((sum, count) => sum + count).toLocaleString("en")} in all.{" "}
        {unknown > 0 && `Pale: ${counted(unknown, "day")} without figures.`}
      </small>
    </>
  );
};

const Top: FC<{ title: string; of: string; counting: string; rows: Ranking }> = ({ title, of, counting, rows }) => (
  <Panel title={title}>
    <Table
      rows={rows.slice(0, SHOWN)}
      columns={{ [of]: ({ name }) => name, [counting]: ({ count }) => count.toLocaleString("en") }}
      empty="None in this time."
    />
  </Panel>
);

/** The same ranking of addresses, with the title of each that is an article's. */
async function withTitles(ctx: Context, ranking: Ranking): Promise<Ranking> {
  const pathsOf = (address: string) => pathsBehind(ctx.settings.site, address);
  const slugs = ranking.flatMap(({ name }) => pathsOf(name).flatMap((path) => path.split("/").at(-2) ?? []));
  const found = await ctx.store.pick(
    articles,
    { slug: articles.slug, title: articles.title },
    { where: among(articles.slug, slugs) },
  );
  return ranking.map(({ name, count }) => {
    const article = found.find(({ slug }) => pathsOf(name).includes(articlePath(slug)));
    return { name: article?.title ?? (name === "/" ? "The front page" : name), count };
  });
}

const routes = new Hono<InCockpit>().get("/", async (c) => {
  const period = periodIn(c);
  const { days, pages, referrers, queries, earlier } = await read(c, showTraffic, period);
  const titled = await withTitles(c.var.ctx, pages.slice(0, SHOWN));
  const withFigures = days.filter(({ visitors, clicks }) => visitors !== null || clicks !== null);
  const figures = (
    <>
      <div class="columns">
        <Panel title="Visitors">
          <CountChart what="Visitors" days={days.map(({ day, visitors }) => ({ day, count: visitors }))} />
        </Panel>
        <Panel title="Clicks from Google">
          <CountChart what="Clicks" days={days.map(({ day, clicks }) => ({ day, count: clicks }))} />
        </Panel>
      </div>
      <div class="columns">
        <Top title="Top pages" of="Page" counting="Visitors" rows={titled} />
        <Top title="Top queries" of="Query" counting="Clicks" rows={queries} />
      </div>
      <Top title="Referrers" of="From" counting="Visitors" rows={referrers} />
      <details>
        <summary>The days as a table</summary>
        <Table
          rows={withFigures.toReversed()}
          columns={{
            Day: ({ day }) => day,
            Visitors: ({ visitors }) => visitors ?? "unknown",
            "Page views": ({ views }) => views ?? "unknown",
            Clicks: ({ clicks }) => clicks ?? "unknown",
            Impressions: ({ impressions }) => impressions ?? "unknown",
          }}
          empty=""
        />
      </details>
    </>
  );
  return page(
    c,
    {
      title: "Traffic",
      lead: "From Plausible or Cloudflare Web Analytics, and from Google Search Console, fetched each morning.",
    },
    <>
      <PeriodChoice dates={days.map(({ day }) => day)} earlier={earlier} />
      {withFigures.length > 0 ? (
        figures
      ) : (
        <Empty>
          {period.until
            ? "No figures for this time."
            : "No figures yet. Add this site to the secret TRAFFIC_ACCOUNTS, as docs/watching.md shows."}
        </Empty>
      )}
    </>,
  );
});

export const traffic: Section = {
  path: "traffic",
  label: "Traffic",
  routes,
  css: ".chart .unknown { fill: var(--edge); opacity: 0.2; }",
};
