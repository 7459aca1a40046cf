/** The folder of a project whose files `dev` adds at its first start, in place of the sample feed. */
export const SAMPLE_PAPERS = "sample-papers";

export const NOTICE = "This is a sample. The study never took place, and every figure here is invented.";

interface Paper {
  slug: string;
  title: string;
  year: number;
  sections: Record<"Abstract" | "Methods" | "Results" | "Harms" | "Limitations" | "Funding", string>;
}

const PAPERS: Paper[] = [
  {
    slug: "walking-and-sleep",
    title: "A morning walk and the time to fall asleep: a sample trial",
    year: 2025,
    sections: {
      Abstract:
        "Adults who walked for 30 minutes each morning fell asleep sooner than those who kept their habits. After 8 weeks the walkers needed 24 minutes on average, and the others 35 minutes.",
      Methods:
        "The trial took place in Sampleton with 120 adults aged 40 to 65 who slept badly. A computer assigned 60 of them to a daily walk and 60 to their usual habits. Everybody kept a sleep diary for 8 weeks.",
      Results:
        "At the start both groups needed 38 minutes on average to fall asleep. At the end 33 of the 60 walkers rated their sleep as good, and 21 of the 60 others did. The length of sleep did not differ clearly between the groups.",
      Harms:
        "Sore knees were reported by 5 walkers and by 2 of the others. In each group 3 people left the trial early.",
      Limitations:
        "The participants knew which group they were in, and judged their sleep themselves. The trial says nothing about younger people or about the time after 8 weeks.",
      Funding: "The Sampleton Sample Fund paid for the trial. The authors declare no competing interests.",
    },
  },
  {
    slug: "reading-lamps",
    title: "Warm reading lamps in the evening and sleep quality: a sample trial",
    year: 2026,
    sections: {
      Abstract:
        "A warm reading lamp did not clearly improve sleep compared with a white one. After 6 weeks the two groups scored 6.1 and 5.9 on a scale from 0 to 10, on which higher is better.",
      Methods:
        "The trial included 80 students in Sampleton who read in bed on most evenings. By lot, 40 received a warm lamp and 40 a white lamp of the same brightness. They rated their sleep each morning for 6 weeks.",
      Results:
        "The difference of 0.2 points could be due to chance. Students with the warm lamp read for 26 minutes an evening, and those with the white lamp for 28 minutes. Both groups slept for 7 hours on average.",
      Harms:
        "Tired eyes were reported by 6 students with the warm lamp and by 4 with the white lamp. Nobody left the trial.",
      Limitations:
        "The trial was too small to show a slight benefit. The use of phones in the evening was not recorded, and most of the students already slept well.",
      Funding: "The Sample Lamp Company supplied the lamps. It had no part in the analysis.",
    },
  },
  {
    slug: "gardens-and-back-pain",
    title: "Allotment gardening and back pain over five years: a sample cohort study",
    year: 2024,
    sections: {
      Abstract:
        "People with an allotment reported lasting back pain less often than their neighbours. Within 5 years it affected 90 of 600 gardeners and 240 of 1200 neighbours.",
      Methods:
        "The study followed 1800 residents of Sampleton aged over 50 who had no back pain at the start. They answered a questionnaire once a year. Nobody was assigned to gardening, so the study only observed.",
      Results:
        "Lasting back pain affected 15 per cent of the gardeners and 20 per cent of the neighbours. The gap narrowed when age and weight were taken into account. The hours spent in the garden made no clear difference.",
      Harms:
        "Cuts and falls in the garden sent 18 gardeners to a doctor. The study did not ask the neighbours about accidents.",
      Limitations:
        "People with a healthy back may be more likely to rent an allotment. The study therefore cannot show that gardening prevents pain.",
      Funding: "The study received no outside funding. One author rents an allotment.",
    },
  },
];

function pageOf({ title, year, sections }: Paper): string {
  const body = Object.entries(sections).map(([heading, text]) => `<h2>${heading}</h2>\n<p>${text}</p>`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>${title}</title>
<meta name="citation_title" content="${title}">
<meta name="citation_author" content="Sample Study Group">
<meta name="citation_journal_title" content="Journal of Invented Samples">
<meta name="citation_publication_date" content="${year}">
</head>
<body>
<article>
<h1>${title}</h1>
${body.join("\n")}
<p>${NOTICE}</p>
</article>
</body>
</html>
`;
}

export function samplePapers(): { name: string; html: string }[] {
  return PAPERS.map((paper) => ({ name: `${paper.slug}.html`, html: pageOf(paper) }));
}
