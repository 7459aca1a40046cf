/** What each preset changes in the shipped settings, by path. */
export const PRESETS = {
  directory: {},
  studies: {
    "site.tagline": "What the studies say, each statement with its source",
    "articles.approveAll": true,
    "desks.news.gates.topic": true,
    "desks.news.gates.factCheck": true,
    "desks.news.gates.image": true,
    "desks.news.gates.goLive": true,
    "directory.enabled": false,
    "directory.draftsPerDay": 0,
    "transparency.enabled": false,
    "proposals.enabled": false,
    "outreach.perDay": 0,
  },
} satisfies Record<string, Record<string, unknown>>;

export type Preset = keyof typeof PRESETS;

const CATEGORIES = [
  { slug: "nachrichten", name: "Nachrichten" },
  { slug: "forschung", name: "Forschung" },
];

/** What a German site changes besides. */
export const GERMAN_SETTINGS: Record<Preset, Record<string, unknown>> = {
  directory: { "site.tagline": "Nachrichten, jede Aussage mit ihrer Quelle", "site.categories": CATEGORIES },
  studies: { "site.tagline": "Was die Studien sagen, jede Aussage mit ihrer Quelle", "site.categories": CATEGORIES },
};
