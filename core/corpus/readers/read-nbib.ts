import { oneLine } from "../../base/one-line.ts";
import { yearIn } from "./dates.ts";
import { normaliseDoi } from "./doi.ts";
import { withoutInlineTags } from "./html-text.ts";
import { type Reading, type SourceRecord, sourceRecord } from "./source-record.ts";

/** PubMed's export, a record for each reference, with the abstract as its text. */
export function readNbib(text: string): Reading {
  const references = text.split(/^(?=PMID-)/m).filter((reference) => reference.startsWith("PMID-"));
  return { format: "nbib", title: null, records: references.map(recordOf) };
}

function recordOf(reference: string): SourceRecord {
  const fields = reference.split(/\n(?=[A-Z][A-Z \u00a0]{3}[-–])/);
  const all = (...tags: string[]) =>
    fields.filter((field) => tags.includes(field.slice(0, 4).trim())).map((field) => oneLine(field.slice(5)));
  const pmid = /^\d+/.exec(all("PMID")[0] ?? "")?.[0];
  return sourceRecord({
    title: withoutInlineTags(all("TI")[0] ?? all("BTI")[0] ?? ""),
    doi: normaliseDoi(all("LID", "AID").find((id) => id.endsWith("[doi]"))),
    year: yearIn(all("DP")[0]),
    url: pmid && `https://pubmed.ncbi.nlm.nih.gov/${pmid}/`,
    text: withoutInlineTags(all("AB").join("\n\n")),
    authors: all(all("FAU").length > 0 ? "FAU" : "AU", "CN"),
    publisher: all("JT")[0] ?? all("TA", "PB")[0],
    language: { eng: "en", ger: "de", fre: "fr", ita: "it", spa: "es" }[all("LA")[0] ?? ""],
    id: pmid,
  });
}
