/** The question of the standing search that a first rehearsal adds. */
export const SAMPLE_QUESTION = "Does new street lighting save electricity?";

/** It contradicts the sample story on street lamps, so the live article on that story gets an update. */
export const CONTRADICTING_PAPER = {
  slug: "street-lighting-audit",
  title: "Street lamps and electricity use for lighting in Sampleton: a sample audit",
  sections: {
    Abstract:
      "An audit found that the investment will not pay for itself in ten years, because lower bills for power and maintenance save only about 120,000 francs a year. The auditors read the electricity meters of all street lighting circuits in Sampleton for 24 months.",
    Methods:
      "The audit compared each invoice with the readings of 62 meters. It also counted the repairs that the public works department had ordered.",
    Results:
      "The meters confirmed the fall in consumption that the department had reported. Control units failed in 310 of the new lamps, and replacing them cost 70,000 francs a year.",
    Limitations: "The audit covers one town and two winters. Later control units may last longer.",
    Funding: "The Sampleton Sample Fund paid for the audit. The authors declare no competing interests.",
  },
};
