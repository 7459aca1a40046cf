import { z } from "zod";

// The kinds of page besides articles. Each one's content is JSON of this shape.

/** Who made a change. A token may be held by a person or by a program. */
export const maker = z.enum(["agent", "person", "token"]);
export type Maker = z.infer<typeof maker>;

/** All that the public sees of an organisation. Its text is plain, with an empty line between paragraphs. */
export const profilePage = z.object({
  name: z.string(),
  website: z.url({ protocol: /^https?$/ }).nullable(),
  category: z.string().nullable(),
  city: z.string().nullable(),
  description: z.string().nullable(),
  text: z.string().nullable(),
  /** The owner's own fields that were public when it was published, by name. */
  fields: z.record(z.string(), z.union([z.string(), z.number(), z.array(z.string())])).default({}),
  /** The paths that redirect to it. */
  formerPaths: z.array(z.string()).default([]),
  /** The pages from which the agent drafted the text. */
  sources: z.array(z.url({ protocol: /^https?$/ })),
  interviewPath: z.string().nullable(),
  logo: z.string().nullable(),
  updated: z.iso.datetime(),
  by: maker,
});
export type ProfilePage = z.infer<typeof profilePage>;

export const reportPage = z.object({ day: z.iso.date(), title: z.string(), markdown: z.string() });
export type ReportPage = z.infer<typeof reportPage>;

/** A page that a person has written, or has declared their own. */
export const ownPage = z.object({
  title: z.string().trim().min(1),
  description: z.string().max(300).optional(),
  /** Where every page links to it. */
  menu: z.enum(["header", "footer"]).optional(),
  /** The link's words, where the title is too long for that. */
  label: z.string().trim().min(1).max(40).optional(),
  order: z.int().optional(),
  markdown: z.string(),
});
export type OwnPage = z.infer<typeof ownPage>;

/** A post that has moved in from another blog. A person has declared it their own. */
export const postPage = z.object({
  title: z.string().min(1).max(300),
  description: z.string().max(300),
  published: z.iso.datetime(),
  updated: z.iso.datetime().optional(),
  authors: z.array(z.string()),
  /** As the old blog named them. */
  categories: z.array(z.string()),
  /** The addresses that redirect to it, as in a URL. */
  formerPaths: z.array(z.string().regex(/^\/\S*$/)),
  /** Not to be trusted. The build sanitises it. */
  html: z.string(),
});

/** A further address of the article at `of`. It is served at the `current` one, and all others redirect there. */
export const aliasPage = z.object({ of: z.string(), current: z.boolean() });
export type AliasPage = z.infer<typeof aliasPage>;
