import { type Refusal, refused } from "../../base/refusal.ts";
import { yearIn } from "./dates.ts";
import { doiOfLink, normaliseDoi } from "./doi.ts";
import { webUrl } from "./links.ts";
import { type Reading, type SourceRecord, sourceRecord } from "./source-record.ts";
import { elementsAt, parseXml, textsAt, type XmlNode } from "./xml-tree.ts";

function recordOf(record: XmlNode): SourceRecord {
  const all = (...paths: string[]) => paths.flatMap((path) => textsAt([record], path));
  const links = all("related-urls/url", "web-urls/url").map((link) => webUrl(link));
  return sourceRecord({
    title: all("titles/title")[0],
    doi: [...all("electronic-resource-num").map(normaliseDoi), ...links.map(doiOfLink)].find(Boolean),
    year: all("dates/year", "pub-dates/date").map(yearIn).find(Boolean),
    url: links.find(Boolean),
    text: all("abstract").join("\n\n"),
    authors: all("authors/author"),
    publisher: all("periodical/full-title", "secondary-title", "publisher")[0],
    language: all("language")[0],
    id: all("rec-number")[0],
  });
}

/** EndNote's XML export, a record for each reference, with the abstract as its text. */
export function readEndnote(xml: string): Reading | Refusal {
  const top = parseXml(xml);
  return refused(top) ? top : { format: "endnote", title: null, records: elementsAt(top, "record").map(recordOf) };
}
