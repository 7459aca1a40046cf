import { keepInAddress, spellings } from "./finding.js";

const form = document.querySelector("form[role=search]");
const status = form.querySelector("[role=status]");
const [all, found] = ["all", "found"].map((id) => document.getElementById(id));
let loading;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function itemOf({ path, name, category, city, description }) {
  const item = document.querySelector("template").content.cloneNode(true);
  Object.assign(item.querySelector("a"), { href: path, textContent: name });
  item.querySelector(".dateline").textContent = [category, city].filter(Boolean).join(" · ");
  item.querySelector(".summary").textContent = description;
  return item;
}

function fits({ name, category, city, description }, wanted) {
  const text = folded([name, category, city, description].join(" "));
  const hasWords = wanted.words
    .split(/\s+/)
    .every((word) => spellings(word).some((spelt) => text.includes(folded(spelt))));
  return hasWords && ["", category].includes(wanted.category) && ["", city].includes(wanted.city);
}

async function filter() {
  loading ??= fetch("/directory/entries.json").then((response) => response.json());
  const entries = await loading;
  const wanted = Object.fromEntries(new FormData(form));
  const filtering = Object.values(wanted).some(Boolean);
  const fitting = filtering ? entries.filter((entry) => fits(entry, wanted)) : [];
  found.replaceChildren(...fitting.map(itemOf));
  status.textContent = filtering ? `${status.dataset.label}: ${fitting.length}` : "";
  all.hidden = filtering;
  found.hidden = !filtering;
}

await keepInAddress(form, filter);
