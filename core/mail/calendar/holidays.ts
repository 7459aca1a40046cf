import { after, DAY } from "../../base/time.ts";

/** A holiday is a fixed `MM-DD`, or a rule that gives its date in a year. */
type Holiday = string | ((year: number) => Date);

const [SUNDAY, MONDAY, TUESDAY, THURSDAY, FRIDAY, SATURDAY] = [0, 1, 2, 4, 5, 6];

const dateOf = (year: number, day: string) => new Date(`${year}-${day}`);

/** Western Easter Sunday, by Lichtenberg's form of Gauss's rule. */
function easter(year: number): Date {
  const century = Math.floor(year / 100);
  const solar = Math.floor((3 * century + 3) / 4);
  const cycle = year % 19;
  const moon = (19 * cycle + 15 + solar - Math.floor((8 * century + 13) / 25)) % 30;
  const fullMoon = 21 + moon - Math.floor((moon + Math.floor(cycle / 11)) / 29);
  return onOrAfter(new Date(Date.UTC(year, 2, fullMoon + 1)), SUNDAY);
}

function onOrAfter(date: Date, weekday: number): Date {
  return after(date, ((weekday - date.getUTCDay() + 7) % 7) * DAY);
}

const fromEaster = (days: number) => (year: number) => after(easter(year), days * DAY);
const first = (weekday: number, from: string) => (year: number) => onOrAfter(dateOf(year, from), weekday);

/** A fixed day that moves by so many days when it falls on a Saturday or a Sunday. */
const moved = (day: string, onSaturday: number, onSunday: number) => (year: number) => {
  const date = dateOf(year, day);
  return after(date, ({ [SATURDAY]: onSaturday, [SUNDAY]: onSunday }[date.getUTCDay()] ?? 0) * DAY);
};

/** The first Thursday in April, or a week later if that is in Holy Week. */
function naefelsPilgrimage(year: number): Date {
  const thursday = first(THURSDAY, "04-01")(year);
  return thursday.getTime() === fromEaster(-3)(year).getTime() ? after(thursday, 7 * DAY) : thursday;
}

/** St Stephen's Day lapses on a Tuesday, where it would be the third day of rest in a row. */
function stephenInAppenzell(year: number): Date {
  const stephen = dateOf(year, STEPHEN);
  return stephen.getUTCDay() === TUESDAY ? dateOf(year, CHRISTMAS) : stephen;
}

const [NEW_YEAR, BERCHTOLD, EPIPHANY, JOSEPH, MAY_DAY] = ["01-01", "01-02", "01-06", "03-19", "05-01"];
const [ASSUMPTION, ALL_SAINTS, CONCEPTION, CHRISTMAS, STEPHEN] = ["08-15", "11-01", "12-08", "12-25", "12-26"];
const GOOD_FRIDAY = fromEaster(-2);
const EASTER_MONDAY = fromEaster(1);
const ASCENSION = fromEaster(39);
const WHIT_MONDAY = fromEaster(50);
const CORPUS_CHRISTI = fromEaster(60);

const EVERY_CANTON = [NEW_YEAR, EASTER_MONDAY, ASCENSION, WHIT_MONDAY, "08-01", CHRISTMAS];
const SWISS = [...EVERY_CANTON, GOOD_FRIDAY, STEPHEN];
const CATHOLIC = [CORPUS_CHRISTI, ASSUMPTION, ALL_SAINTS, CONCEPTION];

/** Days that most of a region takes off count, even where the law leaves them to custom or to the municipalities. */
const HOLIDAYS: Record<string, Holiday[]> = {
  CH: SWISS,
  "CH-AG": [...SWISS, BERCHTOLD, MAY_DAY],
  "CH-AI": [...EVERY_CANTON, ...CATHOLIC, GOOD_FRIDAY, "09-22", stephenInAppenzell],
  "CH-AR": [...EVERY_CANTON, GOOD_FRIDAY, stephenInAppenzell],
  "CH-BE": [...SWISS, BERCHTOLD],
  "CH-BL": [...SWISS, MAY_DAY],
  "CH-BS": [...SWISS, MAY_DAY],
  "CH-FR": [...SWISS, ...CATHOLIC, BERCHTOLD],
  "CH-GE": [...EVERY_CANTON, GOOD_FRIDAY, first(THURSDAY, "09-05"), "12-31"],
  "CH-GL": [...SWISS, BERCHTOLD, naefelsPilgrimage, ALL_SAINTS],
  "CH-GR": SWISS,
  "CH-JU": [...EVERY_CANTON, BERCHTOLD, GOOD_FRIDAY, MAY_DAY, CORPUS_CHRISTI, "06-23", ASSUMPTION, ALL_SAINTS],
  "CH-LU": [...SWISS, ...CATHOLIC, BERCHTOLD],
  "CH-NE": [
    ...EVERY_CANTON,
    "03-01",
    GOOD_FRIDAY,
    MAY_DAY,
    CORPUS_CHRISTI,
    moved(NEW_YEAR, 0, 1),
    moved(CHRISTMAS, 0, 1),
  ],
  "CH-NW": [...SWISS, ...CATHOLIC, BERCHTOLD, JOSEPH],
  "CH-OW": [...SWISS, ...CATHOLIC, BERCHTOLD, "09-25"],
  "CH-SG": [...SWISS, BERCHTOLD, ALL_SAINTS],
  "CH-SH": [...SWISS, BERCHTOLD, MAY_DAY],
  "CH-SO": [...SWISS, BERCHTOLD, MAY_DAY, CORPUS_CHRISTI, ASSUMPTION, ALL_SAINTS],
  "CH-SZ": [...SWISS, ...CATHOLIC, EPIPHANY, JOSEPH],
  "CH-TG": [...SWISS, BERCHTOLD, MAY_DAY],
  "CH-TI": [...EVERY_CANTON, ...CATHOLIC, EPIPHANY, JOSEPH, MAY_DAY, "06-29", STEPHEN],
  "CH-UR": [...SWISS, ...CATHOLIC, EPIPHANY, JOSEPH],
  "CH-VD": [...EVERY_CANTON, BERCHTOLD, GOOD_FRIDAY, first(MONDAY, "09-16")],
  "CH-VS": [...EVERY_CANTON, ...CATHOLIC, BERCHTOLD, JOSEPH, STEPHEN],
  "CH-ZG": [...SWISS, ...CATHOLIC, BERCHTOLD],
  "CH-ZH": [...SWISS, BERCHTOLD, MAY_DAY],
  AT: [NEW_YEAR, EPIPHANY, EASTER_MONDAY, MAY_DAY, ASCENSION, WHIT_MONDAY, ...CATHOLIC, "10-26", CHRISTMAS, STEPHEN],
  DE: [NEW_YEAR, GOOD_FRIDAY, EASTER_MONDAY, MAY_DAY, ASCENSION, WHIT_MONDAY, "10-03", CHRISTMAS, STEPHEN],
  FR: [
    NEW_YEAR,
    EASTER_MONDAY,
    MAY_DAY,
    "05-08",
    ASCENSION,
    WHIT_MONDAY,
    "07-14",
    ASSUMPTION,
    ALL_SAINTS,
    "11-11",
    CHRISTMAS,
  ],
  IT: [
    NEW_YEAR,
    EPIPHANY,
    EASTER_MONDAY,
    "04-25",
    MAY_DAY,
    "06-02",
    ASSUMPTION,
    "10-04",
    ALL_SAINTS,
    CONCEPTION,
    CHRISTMAS,
    STEPHEN,
  ],
  GB: [
    GOOD_FRIDAY,
    EASTER_MONDAY,
    moved(NEW_YEAR, 2, 1),
    moved(CHRISTMAS, 2, 2),
    moved(STEPHEN, 2, 2),
    ...["05-01", "05-25", "08-25"].map((from) => first(MONDAY, from)),
  ],
  US: [
    ...[NEW_YEAR, "06-19", "07-04", "11-11", CHRISTMAS].map((day) => moved(day, -1, 1)),
    ...["01-15", "02-15", "05-25", "09-01", "10-08"].map((from) => first(MONDAY, from)),
    first(THURSDAY, "11-22"),
  ],
  none: [],
};

/** Switzerland and its cantons, some countries (`GB` is England and Wales), and `none` for weekends alone. */
export const REGIONS: string[] = Object.keys(HOLIDAYS);

/** Whether a day (`2027-05-17`) is from Monday to Friday, no holiday in the region and none of the owner's days off. */
export function isWorkingDay(day: string, region: string, daysOff: string[]): boolean {
  const holidays = HOLIDAYS[region];
  if (!holidays) throw new RangeError(`No holidays are known for "${region}". Choose one of ${REGIONS.join(", ")}.`);
  const date = new Date(day);
  const year = date.getUTCFullYear();
  // Next year's New Year may be observed on this year's last day.
  const isToday = (holiday: Holiday) =>
    typeof holiday === "string"
      ? day.endsWith(holiday)
      : [year, year + 1].some((of) => holiday(of).getTime() === date.getTime());
  const isWeekday = date.getUTCDay() >= MONDAY && date.getUTCDay() <= FRIDAY;
  return isWeekday && !daysOff.includes(day) && !holidays.some(isToday);
}
