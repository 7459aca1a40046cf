/** The shipped tasks in German. The key is the summary and not the name, so that one which an owner has rewritten stays theirs. */
const GERMAN_SUMMARIES: Record<string, string> = {
  "Proposes a fix for an article that breaks the build in a way that deploy-healer cannot mend. A person approves it.":
    "Schlägt eine Korrektur für einen Artikel vor, an dem der Bau der Website scheitert " +
    "und den deploy-healer nicht reparieren kann. Ein Mensch gibt sie frei.",
  "Turns what is new in the listed feeds, sites and files into cited news articles.":
    "Macht aus Neuem in den eingetragenen Feeds, Websites und Dateien Nachrichtenartikel mit Quellenangaben.",
  "Wakes the tasks for the top of the worklist, then reports the last 24 hours to the operator and in the activity log.":
    "Startet die Aufgaben, die auf der Arbeitsliste oben stehen, und berichtet dann dem Betreiber und im Tagesbericht über die letzten 24 Stunden.",
  "Answers the operators in the cockpit and in Matrix, and proposes the work that they ask for.":
    "Antwortet den Betreibern im Cockpit und in Matrix und schlägt die Arbeit vor, um die sie bitten.",
  "Holds a paper's extraction against its full text, and records what is wrong with it.":
    "Vergleicht den Auszug aus einer Studie mit ihrem Volltext und hält fest, was daran falsch ist.",
  "Reads a paper and sets down its design, groups, sizes, time points, outcomes and figures, each with quote and page.":
    "Liest eine Studie und erfasst Aufbau, Gruppen, Fallzahlen, Zeitpunkte, Ergebnisse und Zahlen, jeweils mit Zitat und Seite.",
  "Sends the articles that use a changed or removed glossary entry through the fact check again.":
    "Schickt Artikel erneut in den Faktencheck, wenn ein Glossareintrag, den sie verwenden, geändert oder entfernt wurde.",
  "Gives each claim of an article a verdict and a quote from the source that it cites.":
    "Beurteilt jede Aussage eines Artikels und belegt das Urteil mit einem Zitat aus der angegebenen Quelle.",
  "Reads an interviewee's wishes, writes the questions and makes the text from the answers. Runs when a stage can move; the hourly run retries.":
    "Liest die Wünsche der Interviewten, schreibt die Fragen und macht aus den Antworten den Text. " +
    "Läuft, sobald es weitergehen kann; der stündliche Lauf wiederholt Gescheitertes.",
  "Describes an article's hero image for Gemini, and looks for stray lettering where no person judges it.":
    "Beschreibt das Titelbild eines Artikels für Gemini und sucht nach ungewollter Schrift, wenn kein Mensch das Bild beurteilt.",
  "Reads each mail that a person sends, puts it in a class and writes the reply. Runs on arrival; the hourly run takes up what was left.":
    "Liest jede E-Mail, die ein Mensch schickt, ordnet sie ein und schreibt die Antwort. Läuft bei Eingang; der stündliche Lauf holt Liegengebliebenes nach.",
  "Reads the website of an organisation that has agreed to an interview, and takes notes for the questions.":
    "Liest die Website einer Organisation, die einem Interview zugestimmt hat, und macht Notizen für die Fragen.",
  "Writes the first mail or a follow-up to each contact that is due, from a template and the organisation's profile.":
    "Schreibt jedem fälligen Kontakt die erste E-Mail oder eine Nachfrage, nach einer Vorlage und dem Profil der Organisation.",
  "Proposes the week's topics for the studies desk, from the papers that no article covers yet.":
    "Schlägt die Themen der Woche für das Ressort Studien vor, aus den Studien, die noch kein Artikel behandelt.",
  "Improves a draft's prose and nothing else.": "Verbessert die Sprache eines Entwurfs und sonst nichts.",
  "Drafts full profiles from each listed organisation's own site, within the daily limit.":
    "Entwirft ausführliche Profile anhand der Website jeder eingetragenen Organisation, im Rahmen der Tagesgrenze.",
  "Turns each proposal from the public into a topic, a profile, a correction or a refusal. Runs on arrival too.":
    "Macht aus jedem Vorschlag der Öffentlichkeit ein Thema, ein Profil, eine Korrektur oder eine Absage. Läuft auch bei Eingang.",
  "Reads the papers of a topic and hands the writer notes, each with a quote that code has found.":
    "Liest die Studien zu einem Thema und macht Notizen für den Artikel, jede mit einem Zitat, das Code in der Quelle gefunden hat.",
  "Sums up the week for the operator, reviews its failures, and proposes topics and lessons.":
    "Fasst die Woche für den Betreiber zusammen, wertet ihre Fehlschläge aus und schlägt Themen und Lehren vor.",
  "Works on a person's own files in a sandbox, and makes charts and PDFs of them.":
    "Arbeitet in einer Sandbox mit den Dateien einer Person und macht daraus Diagramme und PDFs.",
  "Writes an article from the researcher's notes, and corrects what fails the fact check.":
    "Schreibt aus den Notizen der Recherche einen Artikel und korrigiert, was die Faktenprüfung nicht besteht.",
  "Reads large files in a sandbox, and adds long bibliographies part by part.":
    "Liest umfangreiche Dateien in einer Sandbox und übernimmt lange Literaturlisten Stück für Stück.",
  "Asks Crossref whether a source has been retracted: when it comes in, and then weekly.":
    "Fragt bei Crossref nach, ob eine Quelle zurückgezogen wurde: bei ihrem Eingang und danach wöchentlich.",
  "Builds the search index again from the stored sources.": "Baut den Suchindex aus den gespeicherten Quellen neu auf.",
  "Sends a release to the site, right after anything is queued.":
    "Aktualisiert die Website, sobald etwas zur Veröffentlichung bereitsteht.",
  "Runs the guards a last time on an article that has passed every stage, adds its evidence and hands it to the publisher.":
    "Prüft einen Artikel, der alle Stufen durchlaufen hat, ein letztes Mal, fügt seine Belege an und gibt ihn zur Veröffentlichung weiter.",
  "Pushes an article that waits at the go-live gate as a draft, if the target takes drafts.":
    "Überträgt einen Artikel, der auf die letzte Freigabe wartet, als Entwurf, sofern das Ziel Entwürfe annimmt.",
  "Tells organisations of articles that mention them, looks for links and badges on their sites, and thanks them once.":
    "Informiert Organisationen über Artikel, die sie erwähnen, sucht auf ihren Websites nach Links und Abzeichen und bedankt sich einmal.",
  "Checks that due work starts and that nothing keeps failing. The watchdog's alarm does the same every 5 minutes.":
    "Prüft, ob fällige Arbeit beginnt und nichts immer wieder scheitert. Der Watchdog tut alle 5 Minuten dasselbe.",
  "Ends expired leases, destroys orphaned sandboxes, settles stale reservations and prunes by the retention settings.":
    "Beendet Läufe, deren Frist verstrichen ist, entfernt verwaiste Sandboxes, rechnet alte Reservierungen ab und löscht nach den Aufbewahrungsfristen.",
  "Checks results: that the queues drain, that the newest article is really served, and that nothing has hung.":
    "Prüft Ergebnisse: ob sich die Warteschlangen leeren, der neueste Artikel wirklich abrufbar ist und nichts hängt.",
  "Mends known faults of pages that fail to publish, as visible revisions, and hands the others to build-fixer.":
    "Behebt bekannte Fehler von Seiten, deren Veröffentlichung scheitert, als sichtbare Überarbeitungen und gibt die übrigen an build-fixer weiter.",
  "Fetches visitors from Plausible or Cloudflare and searches from Google Search Console, recent days again.":
    "Holt Besucherzahlen von Plausible oder Cloudflare und Suchanfragen aus der Google Search Console, die der letzten Tage erneut.",
  "Listens to the Matrix room, while one is connected.": "Liest im Matrix-Raum mit, solange einer verbunden ist.",
  "Copies the database to R2 if it has changed, deletes old copies, and carries out a restore.":
    "Kopiert die Datenbank nach R2, wenn sie sich geändert hat, löscht alte Kopien und führt Wiederherstellungen aus.",
  "Starts a sandbox and looks from inside whether it is sealed. Part of `nightdesk verify`.":
    "Startet eine Sandbox und prüft von innen, ob sie abgeschottet ist. Teil von nightdesk verify.",
  "Asks each model in use one short question, through the meter. Part of `nightdesk verify`.":
    "Stellt jedem verwendeten Modell eine kurze Frage und erfasst die Kosten. Teil von nightdesk verify.",
  "Gives published articles a source's corrected details, and sends them through the fact check again.":
    "Gibt veröffentlichten Artikeln die berichtigten Angaben einer Quelle und schickt sie erneut durch den Faktencheck.",
  "Sets the test article of `nightdesk verify` back to draft.":
    "Setzt den Testartikel von nightdesk verify auf Entwurf zurück.",
};

/** A task's summary as a site shows it. An owner's own is taken to be in the site's language. */
export function summaryFor(summary: string, language: string): { text: string; lang: string } {
  const german = Object.hasOwn(GERMAN_SUMMARIES, summary) && GERMAN_SUMMARIES[summary];
  if (german && new Intl.Locale(language).language === "de") return { text: german, lang: language };
  return { text: summary.replaceAll("`", ""), lang: german ? "en" : language };
}
