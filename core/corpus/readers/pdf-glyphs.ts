import type { getDocumentProxy, StructuredTextItem } from "unpdf";

// Where a font does not say what a glyph means, PDF.js gives the glyph's number as a character: a minus may come out as "2".

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf["getPage"]>>;

/** Stands in the text for a glyph that cannot be read. */
export const UNREADABLE = "\ufffd";

const MEANINGLESS = /(?![\t\n\r])[\p{Cc}\p{Co}]/gu;
/** The usual glyph names of the ASCII characters from "!" on, but for the letters, which are their own names. */
const NAMES = new Map(
  Array.from(`!"#$%&'()*+,-./0123456789:;<=>?@[\\]^_\`{|}~`, (character, n) => [
    character,
    `exclam quotedbl numbersign dollar percent ampersand quote paren paren asterisk plus comma hyphen period slash
     zero one two three four five six seven eight nine colon semicolon less equal greater question at
     bracket backslash bracket asciicircum underscore grave brace bar brace asciitilde`.split(/\s+/)[n],
  ]),
);

/** Whether a glyph's name says that it is the character with its number, as "two.oldstyle", "uni0032" and "a50" do. */
function meansItsCode(name: string, code: number): boolean {
  const character = String.fromCharCode(code);
  const usual = NAMES.get(character);
  if (usual ? name.startsWith(usual) : name.split(".")[0] === character) return true;
  return new RegExp(`^[a-z#]{0,3}0*(${code}|${code.toString(16)})$`, "i").test(name);
}

/** The characters that a font gives only for want of a meaning. */
async function falseCharacters(page: Page, font: string): Promise<Set<string>> {
  if (!page.commonObjs.has(font)) await page.getOperatorList();
  const { differences }: { differences?: Map<number, string> } = page.commonObjs.has(font)
    ? page.commonObjs.get(font)
    : {};
  const codes = [...(differences ?? [])].filter(([code, name]) => code > 32 && code < 127 && !meansItsCode(name, code));
  return new Set(codes.map(([code]) => String.fromCharCode(code)));
}

async function itemsOf(page: Page): Promise<(StructuredTextItem & { font: string })[]> {
  const { items } = await page.getTextContent();
  return items.flatMap((item) => {
    if (!("str" in item)) return [];
    const [, , c, d, x, y] = item.transform;
    return { ...item, dir: "ltr" as const, x, y, fontSize: Math.hypot(c, d), fontFamily: "", font: item.fontName };
  });
}

/** Makes the function that gives a page's pieces of text, with a mark for each unreadable glyph. It needs `fontExtraProperties`. */
export function textReader(pdf: Pdf): (page: number) => Promise<StructuredTextItem[]> {
  const known = new Map<string, Set<string>>();
  return async (number) => {
    const page = await pdf.getPage(number);
    const items = await itemsOf(page);
    // A font that spells words has its characters right, whatever it calls them. Looking at one takes a second pass over the page.
    for (const { font, str } of items) if (/\p{Ll}{4}/u.test(str)) known.set(font, new Set());
    for (const { font, str } of items)
      if (!known.has(font) && /[!-~]/.test(str)) known.set(font, await falseCharacters(page, font));
    page.cleanup();
    return items.map((item) => {
      const unreadable = known.get(item.font);
      const str = item.str.replace(/[!-~]/g, (character) => (unreadable?.has(character) ? UNREADABLE : character));
      return { ...item, str: str.replace(MEANINGLESS, UNREADABLE) };
    });
  };
}
