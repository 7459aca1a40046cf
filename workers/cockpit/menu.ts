import type { Frame } from "./section.ts";
import { articles } from "./sections/articles.tsx";
import { audit } from "./sections/audit.tsx";
import { chatSections } from "./sections/chat.tsx";
import { corpusSections } from "./sections/corpus.tsx";
import { costs } from "./sections/costs.tsx";
import { directory } from "./sections/directory.tsx";
import { documents } from "./sections/documents.tsx";
import { editorialSections } from "./sections/editorial.tsx";
import { extensions } from "./sections/extensions.tsx";
import { glossary } from "./sections/glossary.tsx";
import { inbox } from "./sections/inbox.tsx";
import { interviewsSections } from "./sections/interviews.tsx";
import { lessons } from "./sections/lessons.tsx";
import { mailSections } from "./sections/mail.tsx";
import { outbox } from "./sections/outbox.tsx";
import { people } from "./sections/people.tsx";
import { proposals } from "./sections/proposals.tsx";
import { releases } from "./sections/releases.tsx";
import { runs } from "./sections/runs.tsx";
import { searches } from "./sections/searches.tsx";
import { settings } from "./sections/settings.tsx";
import { sources } from "./sections/sources.tsx";
import { switches } from "./sections/switches.tsx";
import { tasks } from "./sections/tasks.tsx";
import { today } from "./sections/today.tsx";
import { trash } from "./sections/trash.tsx";
import { updates } from "./sections/updates.tsx";
import { watchSections } from "./sections/watch.tsx";

/** Every section of the cockpit, under its heading in the menu. */
export const menu: Frame["menu"] = {
  Supervise: [today, inbox, ...watchSections, ...chatSections, runs, tasks, costs, switches],
  Publish: [articles, ...editorialSections, updates, directory, proposals, releases],
  Research: [sources, ...corpusSections, searches, glossary],
  Correspond: [...mailSections, ...interviewsSections, outbox],
  Govern: [settings, documents, lessons, people, extensions, audit, trash],
};
