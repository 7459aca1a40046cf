/** Words the day on the owner's calendar. A date without a time is that day everywhere. */
export function dayFormat(language: string, timeZone: string): (iso: string) => string {
  const local = new Intl.DateTimeFormat(language, { dateStyle: "long", timeZone });
  const plain = new Intl.DateTimeFormat(language, { dateStyle: "long", timeZone: "UTC" });
  return (iso) => (iso.includes("T") ? local : plain).format(new Date(iso));
}
