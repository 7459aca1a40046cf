import { expect, test } from "vitest";
import { after, DAY } from "../../core/base/time.ts";
import { isWorkingDay, REGIONS } from "../../core/mail/calendar/holidays.ts";
import { expectedOf } from "./data.ts";

const cantons = Object.entries(expectedOf("holidays-ch"));

test("the cantons that an owner can choose are those of the data set", () => {
  expect(REGIONS.filter((region) => region.startsWith("CH-"))).toEqual(cantons.map(([name]) => `CH-${name}`).sort());
});

test.each(cantons)(
  "%s rests on the agreed holidays, and works on weekdays that neither source lists",
  (canton, listed) => {
    const wrong = [];
    for (let date = new Date("2026-01-01"); date < new Date("2031-01-01"); date = after(date, DAY)) {
      const day = date.toISOString().slice(0, 10);
      const holiday = listed.find((one) => one.date === day);
      const works = !holiday && date.getUTCDay() % 6 !== 0;
      if (holiday?.agreed !== false && isWorkingDay(day, `CH-${canton}`, []) !== works) wrong.push(day);
    }
    expect(wrong).toEqual([]);
  },
);
