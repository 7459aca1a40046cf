import { z } from "zod";
import { RESERVED_NAMES, STORED } from "../addresses.ts";
import { aName } from "../shapes.ts";
import { theme } from "./theme.ts";

const block = z.strictObject({
  title: z.string().max(100).optional(),
  text: z.string().trim().min(1).max(4000),
  place: z.enum(["before", "after"]).default("after"),
  desks: z.array(aName).optional(),
  categories: z.array(aName).optional(),
});
export type OwnBlock = z.infer<typeof block>;

const visitors = z
  .strictObject({
    plausible: z
      .string()
      .regex(
        /^https:\/\/[a-z0-9.-]+(:\d+)?\/[\w./-]{1,200}\.js$/,
        "use the script's address, such as https://plausible.io/js/pa-XXXX.js",
      )
      .optional(),
    cloudflare: z
      .string()
      .regex(/^[0-9a-f]{32}$/, 'use the 32 characters after "token" in Cloudflare\'s snippet')
      .optional(),
  })
  .refine(({ plausible, cloudflare }) => !plausible !== !cloudflare, "give either plausible or cloudflare");
export type Visitors = z.infer<typeof visitors>;

/** A pattern of addresses, by default that of the stored paths. */
const pattern = (stored: string) =>
  z
    .string()
    .max(100)
    .regex(/^(\/[a-z0-9][a-z0-9-]*)*\/:slug\/$/, {
      error: "use lower-case folders and then :slug, such as /blog/:slug/",
      abort: true,
    })
    .superRefine((value, context) => {
      const folder = value.split("/")[1] ?? "";
      if (RESERVED_NAMES.includes(folder) && value !== stored)
        context.addIssue(`the site uses /${folder}/ itself; choose another folder`);
    })
    .default(stored);

export const site = z
  .strictObject({
    name: z.string().min(1).max(80).default("Nightdesk").describe("The publication's name."),
    tagline: z.string().max(200).default("").describe("One line below the name."),
    url: z
      .url({ protocol: /^https$/, error: "use an address such as https://news.example.org" })
      .refine((url) => URL.parse(url)?.pathname === "/", "leave out the path: the site is served from the root")
      .transform((url) => new URL(url).origin)
      .optional()
      .describe("The site's address. Default: that of its Pages project."),
    articlePath: pattern(STORED.articlePath).describe(
      "Where articles are served, such as /blog/:slug/. After a change the earlier addresses redirect.",
    ),
    profilePath: pattern(STORED.profilePath).describe("The same for profiles."),
    ...theme,
    imprint: z
      .string()
      .max(10_000)
      .default("")
      .describe("Who publishes the site and how to reach them, in Markdown. Empty: no imprint page."),
    privacy: z.string().max(20_000).default("").describe("Your own part of the privacy page, in Markdown."),
    visitors: visitors
      .optional()
      .describe(
        "Counts visitors: `plausible` with the address of your script, or `cloudflare` with your Web Analytics token.",
      ),
    categories: z
      .array(z.strictObject({ slug: aName, name: z.string().min(1).max(60) }))
      .min(1)
      .refine((list) => new Set(list.map(({ slug }) => slug)).size === list.length, "two categories have the same slug")
      .default([{ slug: "news", name: "News" }])
      .describe("Each with `slug` and `name`."),
    blocks: z
      .array(block)
      .max(20)
      .default([])
      .describe(
        "Your own boxes on articles: `text` in Markdown, `title`, `place` (before, after), and only for some `desks` or `categories`.",
      ),
  })
  .refine(({ articlePath, profilePath }) => articlePath !== profilePath, {
    path: ["profilePath"],
    error: "give articles and profiles different addresses",
  })
  .prefault({});
