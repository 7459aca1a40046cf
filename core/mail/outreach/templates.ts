import type { Context } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { currentDocuments } from "../../governance/documents/documents.ts";
import { withFigures } from "../../governance/documents/figures.ts";

export const FIRST_MAIL = "first-mail";
const FOLLOW_UP = "follow-up";
/** For those who have asked us to write again at a later time. */
export const ASK_AGAIN = "ask-again";

const FOR_CATEGORIES = /^For:(.*)\n*/i;

export interface Template {
  name: string;
  text: string;
  /** In lower case. Empty if it is for anybody. */
  categories: string[];
}

export function readTemplate(name: string, body: string): Template {
  const categories = (FOR_CATEGORIES.exec(body)?.[1] ?? "").split(",").map((one) => one.trim().toLowerCase());
  return { name, text: body.replace(FOR_CATEGORIES, ""), categories: categories.filter(Boolean) };
}

export async function templatesOf(ctx: Context): Promise<Template[]> {
  return (await currentDocuments(ctx, "templates/")).map(({ path, body }) =>
    readTemplate(path.replace(/^templates\/|\.md$/g, ""), withFigures(body, ctx.settings)),
  );
}

/** One for their category, or else one for anybody. Contacts are spread over those that fit, so that these can be compared. */
export function firstMailFor(all: Template[], contact: { id: string; category: string | null }): Template | undefined {
  const firsts = all.filter(({ name }) => name === FIRST_MAIL || name.startsWith(`${FIRST_MAIL}-`));
  const own = firsts.filter(({ categories }) => categories.includes(contact.category?.toLowerCase() ?? ""));
  const fitting = own.length > 0 ? own : firsts.filter(({ categories }) => categories.length === 0);
  return fitting[Number.parseInt(hashOf(contact.id).slice(0, 8), 16) % fitting.length];
}

/** `follow-up-clinics` follows `first-mail-clinics`, and `follow-up` any other. */
export function followUpTo(all: Template[], first: string | null): Template | undefined {
  const named = (wanted?: string) => all.find(({ name }) => name === wanted);
  return named(first?.replace(FIRST_MAIL, FOLLOW_UP)) ?? named(FOLLOW_UP);
}

export function askingAgain(all: Template[]): Template {
  const found = all.find(({ name }) => name === ASK_AGAIN) ?? followUpTo(all, null);
  return { name: ASK_AGAIN, text: found?.text ?? "", categories: [] };
}
