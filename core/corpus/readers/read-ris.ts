import { oneLine } from "../../base/one-line.ts";
import { isoDate, yearIn } from "./dates.ts";
import { doiOfLink, normaliseDoi } from "./doi.ts";
import { withoutInlineTags } from "./html-text.ts";
import { webUrl } from "./links.ts";
import { type Reading, type SourceRecord, sourceRecord } from "./source-record.ts";

type Field = { tag: string; value: string };

const TAGGED_LINE = /^ {0,8}([A-Z][A-Z\d])\s{1,3}[-–](?:\s(.*)|$)/s;

/** A RIS export, a record for each reference, with the abstract as its text. */
export function readRis(text: string): Reading {
  return { format: "ris", title: null, records: references(text).map(recordOf) };
}

function references(text: string): Field[][] {
  const all: Field[][] = [];
  let open: Field[] | undefined;
  for (const line of text.split("\n")) {
    const [, tag, value = ""] = TAGGED_LINE.exec(line) ?? [];
    const continued = open?.at(-1);
    if (tag === "TY") all.push((open = []));
    else if (tag === "ER") open = undefined;
    else if (tag) open?.push({ tag, value });
    else if (continued) continued.value += ` ${line}`;
  }
  return all;
}

function recordOf(fields: Field[]): SourceRecord {
  const all = (...tags: string[]) =>
    tags
      .flatMap((tag) => fields.filter((field) => field.tag === tag).map(({ value }) => oneLine(value)))
      .filter(Boolean);
  const dates = all("PY", "Y1", "DA");
  const links = all("UR", "L2", "L3").map((link) => webUrl(link.split(/;? /)[0]));
  const abstract = all("AB").length > 0 ? all("AB") : all("N2");
  return sourceRecord({
    title: withoutInlineTags(all("TI", "T1", "CT", "BT", "ST")[0] ?? ""),
    doi: [...all("DO", "DI", "M3").map(normaliseDoi), ...links.map(doiOfLink)].find(Boolean),
    year: dates.map(yearIn).find(Boolean),
    url: links.find(Boolean),
    text: withoutInlineTags(abstract.join("\n\n")),
    authors: all("AU", "A1"),
    publisher: all("JF", "T2", "JO", "JA", "J2", "PB")[0],
    published: dates.map(isoDate).find(Boolean),
    language: all("LA")[0],
    id: all("ID")[0],
  });
}
