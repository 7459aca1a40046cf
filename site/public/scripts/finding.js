// What the search and the directory's filters share.

const LETTERS = { ae: "ä", oe: "ö", ue: "ü", ss: "ß" };
/** Each pair doubles the searches. */
const MAX_PAIRS = 4;

/** The words as typed, and with each pair of letters that may stand for one: "zuerich" also gives "zürich". */
export function spellings(words, pairs = MAX_PAIRS) {
  const [, before, pair, after] = /^(.*?)(ae|oe|ue|ss)(.*)$/is.exec(words) ?? [];
  if (!pair || pairs === 0) return [words];
  return spellings(after, pairs - 1).flatMap((rest) =>
    [pair, LETTERS[pair.toLowerCase()]].map((one) => before + one + rest),
  );
}

/** Fills the form from the address, keeps the address up to date with it, and calls `show` for each state. */
export function keepInAddress(form, show) {
  const given = new URLSearchParams(location.search);
  for (const field of form.querySelectorAll("[name]")) {
    field.value = given.get(field.name) ?? "";
    // The address may name a choice that is gone.
    if (field.selectedIndex === -1) field.value = "";
  }
  const filled = () => new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
  form.addEventListener("input", () => {
    history.replaceState(null, "", filled() ? `?${filled()}` : location.pathname);
    return show();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  if (filled()) return show();
}
