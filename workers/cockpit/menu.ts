import type { Frame } from "./section.ts";
import { articles } from "./sections/articles.tsx";
import { audit } from "./sections/audit.tsx";
import { chat } from "./sections/chat.tsx";
import { library } from "./sections/corpus.tsx";
import { costs } from "./sections/costs.tsx";
import { directory } from "./sections/directory.tsx";
import { documents } from "./sections/documents.tsx";
import { editorialSections } from "./sections/editorial.tsx";
import { extensions } from "./sections/extensions.tsx";
import { glossary } from "./sections/glossary.tsx";
import { inbox } from "./sections/inbox.tsx";
import { interviews } from "./sections/interviews.tsx";
import { lessons } from "./sections/lessons.tsx";
import { mail } from "./sections/mail.tsx";
import { contacts } from "./sections/mail-contacts.tsx";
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
import { commitments, reports, worklist } from "./sections/watch.tsx";
import { traffic } from "./sections/watch-traffic.tsx";

/** Every section of the cockpit, in its place. */
export const menu: Frame["menu"] = {
  places: [
    { label: "Today", icon: "sun", sections: [today, reports, traffic, costs, chat] },
    { label: "Inbox", icon: "tray", sections: [inbox, worklist, proposals] },
    { label: "Articles", icon: "sheet", sections: [articles, ...editorialSections, updates, interviews, glossary] },
    { label: "Library", icon: "books", sections: [library, sources, searches] },
    { label: "Directory", icon: "house", sections: [directory, contacts] },
    { label: "Mail", icon: "letter", sections: [mail, commitments] },
  ],
  behind: [
    { label: "Settings", icon: "sliders", sections: [settings, tasks, documents, lessons, people, extensions] },
    { label: "Machinery", icon: "pulse", sections: [runs, switches, releases, outbox, audit, trash] },
  ],
};
