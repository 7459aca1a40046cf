import type { FC } from "hono/jsx";
import { here, pathTo, useVisit } from "../visit.ts";

const PAGES = { articles: "Articles", topics: "Topics", glossary: "Glossary", lessons: "Lessons" };

/** Leads between the lists that an editor works with. */
export const ArticlesNav: FC = () => {
  const c = useVisit();
  return (
    <nav class="within" aria-label="Articles and what they are made from">
      {Object.entries(PAGES).map(([path, label]) => (
        <a href={pathTo(c, path)} aria-current={here(c).split("?")[0] === path ? "page" : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
};
