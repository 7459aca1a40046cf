import type { HeldPaper } from "../stand-ins/literature/papers.ts";
import { CONTRADICTING_PAPER, SAMPLE_QUESTION } from "./contradicting-paper.ts";
import { NOTICE } from "./papers.ts";

/** The standing search of a first rehearsal. */
export const SAMPLE_SEARCH = { question: SAMPLE_QUESTION, criteria: "Studies that report measurements. No protocols." };

const { Abstract: abstract, ...sections } = CONTRADICTING_PAPER.sections;

/** What that search finds: an open paper, a preprint of which there is only the abstract, and one to leave out. */
export const SAMPLE_LITERATURE: HeldPaper[] = [
  { title: CONTRADICTING_PAPER.title, abstract, fullText: { ...sections, Notice: NOTICE } },
  {
    title: "Greenhouse lighting, electricity and the growth of basil: a sample preprint",
    abstract: `Basil under red greenhouse lighting grew as tall as basil under white, on the same amount of electricity. ${NOTICE}`,
    preprint: true,
  },
  {
    title: "Classroom lighting and electricity: a sample of the protocols of planned trials",
    abstract: `These protocols describe how the electricity used for classroom lighting is to be measured. ${NOTICE}`,
  },
];
