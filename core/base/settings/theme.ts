import { z } from "zod";
import { free } from "./loosening.ts";

/** The darkest ground of the light site, and the lightest of the dark one. */
const GROUNDS = { light: "#f3eee4", dark: "#24221f" };
const READABLE = 4.5;

function luminance(colour: string): number {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => {
    const share = Number.parseInt(colour.slice(at, at + 2), 16) / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** As WCAG 2 defines it, from 1 to 21. */
function contrast(...colours: [string, string]): number {
  const lights = colours.map((colour) => luminance(colour) + 0.05);
  return Math.max(...lights) / Math.min(...lights);
}

const readableOn = (scheme: keyof typeof GROUNDS, cure: string) =>
  z
    .string()
    .regex(/^#[0-9a-f]{6}$/i, { error: 'use a colour such as "#1a5fb4", in quotes', abort: true })
    .refine((colour) => contrast(colour, GROUNDS[scheme]) >= READABLE, `is hard to read on a ${scheme} page; ${cure}`);

const svg = z
  .string()
  .trim()
  .max(30_000)
  .regex(/^(<\?xml[^>]*>\s*)?<svg\s[^>]*xmlns=[\s\S]*<\/svg>$/);

export const theme = {
  colours: free(
    z
      .strictObject({
        accent: readableOn("light", "choose a darker one")
          .default("#9a3016")
          .describe("Of links, labels and the badge."),
        accentOnDark: readableOn("dark", "choose a lighter one").default("#f0a07f").describe("The same in dark mode."),
      })
      .prefault({}),
  ),
  logo: z
    .union([z.url({ protocol: /^https$/ }).max(500), svg], "use an https address, or the whole text of an SVG file")
    .optional()
    .describe("Shown beside the name and as the icon: an image's https address, or the text of an SVG file."),
  css: z.string().max(50_000).default("").describe("Your own style sheet, loaded after the site's."),
};
