import type { FC } from "hono/jsx";
import { idsIn, type Name, namesOf, withNames } from "../names.ts";
import type { Visit } from "../section.ts";
import { useVisit } from "../visit.ts";
import { Link } from "./text.tsx";

const asked = new WeakMap<Visit, { ids: string[]; names: Promise<Map<string, Name>> }>();

/** All that a page asks for while it is drawn is looked up together. */
function lookUp(c: Visit, ids: string[]): Promise<Map<string, Name>> {
  const open = asked.get(c);
  if (open) {
    open.ids.push(...ids);
    return open.names;
  }
  const names = Promise.resolve().then(() => {
    asked.delete(c);
    return namesOf(c.var.ctx, ids);
  });
  asked.set(c, { ids, names });
  return names;
}

/** A record's words, with names for its ids. Not for a text that is sent or published, which is shown as it is. */
export const Named: FC<{ text: string | null | undefined }> = ({ text }) => {
  const ids = idsIn(text ?? "");
  if (!text || ids.length === 0) return <>{text}</>;
  return lookUp(useVisit(), ids).then((names) => <>{withNames(text, names)}</>);
};

/** A link to a row by its name. Its id is all that is left of one that has gone. */
export const NameOf: FC<{ id: string }> = async ({ id }) => {
  const found = (await lookUp(useVisit(), [id])).get(id);
  return found ? <Link to={found.page}>{found.name}</Link> : <>{id}</>;
};
