import { keepInAddress, spellings } from "./finding.js";

const AT_ONCE = 10;
const TYPING_MS = 250;

const form = document.querySelector("form[role=search]");
const status = form.querySelector("[role=status]");
const list = document.getElementById("found");
const more = document.getElementById("more");
// A site with nothing on it has no index.
const pagefind = await openIndex().catch(() => undefined);
let results = [];

/** The index is in parts. The first holds Pagefind's code. */
async function openIndex() {
  const [first, ...others] = await (await fetch("/search/parts.json")).json();
  if (!first) return undefined;
  const index = await import(`${first}pagefind.js`);
  await Promise.all(others.map((part) => index.mergeIndex(part)));
  return index;
}

function itemOf({ url, meta, excerpt }) {
  const item = document.querySelector("template").content.cloneNode(true);
  Object.assign(item.querySelector("a"), { href: url, textContent: meta.title });
  // Pagefind marks the hits with tags. Only their text is taken over, so nothing of a page can become markup.
  const parts = [...new DOMParser().parseFromString(excerpt, "text/html").body.childNodes];
  const marked = ({ nodeName, textContent }) =>
    nodeName === "MARK" ? Object.assign(document.createElement("mark"), { textContent }) : textContent;
  item.querySelector("p").append(...parts.map(marked));
  return item;
}

async function show(count) {
  const wanted = results;
  const pages = await Promise.all(wanted.slice(0, count).map((result) => result.data()));
  if (wanted !== results) return;
  list.replaceChildren(...pages.map(itemOf));
  more.hidden = count >= results.length;
  status.textContent = form.q.value.trim() && `${status.dataset.label}: ${results.length}`;
}

async function search() {
  const words = form.q.value;
  await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
  if (words !== form.q.value) return;
  const searches = await Promise.all(spellings(words).map(async (spelt) => pagefind?.search(spelt)));
  if (words !== form.q.value) return;
  const best = searches.flatMap((found) => found?.results ?? []).sort((a, b) => b.score - a.score);
  results = [...Map.groupBy(best, ({ id }) => id).values()].map(([first]) => first);
  await show(AT_ONCE);
}

more.addEventListener("click", () => show(list.children.length + AT_ONCE));
await keepInAddress(form, search);
