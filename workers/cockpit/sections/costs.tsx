import { Hono } from "hono";
import type { FC } from "hono/jsx";
import { articleCosts } from "../../../core/editorial/operations.ts";
import { showCosts } from "../../../core/model/area.ts";
import { taskCap } from "../../../core/model/meter.ts";
import { showStatus } from "../../../core/runs/operations/status.ts";
import { page, type Status } from "../page.tsx";
import type { InCockpit, Section } from "../section.ts";
import { Bar, DayChart } from "../ui/charts.tsx";
import { Empty, Facts, Panel } from "../ui/lists.tsx";
import { PeriodChoice, periodIn } from "../ui/period.tsx";
import { amountOf, Link, Money } from "../ui/text.tsx";
import { read } from "../visit.ts";

const NEARLY_SPENT = 0.8;

/** Today's and this month's spending against their caps. */
export const Spending: FC<Status["spend"]> = ({ today, daySoft, dayHard, month, monthCap }) => (
  <>
    <Bar
      label="Today"
      amount={today}
      of={dayHard}
      mark={daySoft}
      note={`of ${amountOf(dayHard)}, alert at ${amountOf(daySoft)}`}
      tone={today > daySoft ? "bad" : undefined}
    />
    <Bar
      label="This month"
      amount={month}
      of={monthCap}
      note={`of ${amountOf(monthCap)}`}
      tone={month > monthCap * NEARLY_SPENT ? "bad" : undefined}
    />
  </>
);

const routes = new Hono<InCockpit>().get("/", async (c) => {
  const period = periodIn(c);
  const [status, { total, inBatches, byDay, byTask, byModel, earlier }, { published, perArticle }] = await Promise.all([
    read(c, showStatus),
    read(c, showCosts, period),
    read(c, articleCosts, period),
  ]);
  const caps = [
    { name: "Soft cap", cost: status.spend.daySoft },
    { name: "Hard cap", cost: status.spend.dayHard },
  ];
  const charts = (
    <>
      <Panel title="By day">
        <DayChart days={byDay} caps={caps} />
      </Panel>
      <div class="columns">
        <Panel title="By task">
          {byTask.map(({ name, cost }) => (
            <Bar
              label={name}
              amount={cost}
              of={total}
              note={`cap ${amountOf(taskCap(c.var.ctx.settings, name))} a day`}
            />
          ))}
        </Panel>
        <Panel title="By model">
          {byModel.map(({ name, cost }) => (
            <Bar label={name} amount={cost} of={total} />
          ))}
        </Panel>
      </div>
    </>
  );
  return page(
    c,
    { title: "Costs", status },
    <>
      <Panel title="Against the caps" aside={<Link to="documents/show?path=settings.yaml">Settings</Link>}>
        <Spending {...status.spend} />
      </Panel>
      <PeriodChoice dates={byDay.map(({ name }) => name)} earlier={earlier} />
      <Facts
        of={{
          Spent: <Money amount={total} />,
          "Reserved for open batches": inBatches > 0 && <Money amount={inBatches} />,
          "Articles published": published,
          "Cost per published article": perArticle !== null && <Money amount={perArticle} />,
        }}
      />
      {total > 0 ? (
        charts
      ) : (
        <Empty>Nothing was spent in this time. A task calls the model only when it has work.</Empty>
      )}
    </>,
  );
});

export const costs: Section = { path: "costs", label: "Costs", routes };
