import { refused } from "../../base/refusal.ts";
import { type Definition, readDefinitions } from "./definitions.ts";

const ENGLISH = `
randomised trial, randomised trials, randomised controlled trial, randomized trial, randomised, randomized: A study in
which chance decides who gets which treatment, so that the groups are alike at the start and can be compared fairly.

control group, control groups, comparison group: The participants who do not get the treatment under test. They get a
placebo, another treatment or none, and serve for comparison.

placebo, placebos, placebo-controlled: A dummy treatment that looks like the real one but has no active ingredient.

placebo effect: A change that comes from expecting a treatment to work, and not from what the treatment contains.

blinding, blinded, single-blind: Keeping participants or researchers from knowing who gets which treatment, so that
their expectations do not sway the results.

double-blind, double-blinded: Neither the participants nor the researchers who treat or examine them know who gets which
treatment.

open-label, unblinded: Participants and researchers know who gets which treatment, so their expectations can sway the
results.

crossover trial, crossover, cross-over trial, crossover study: A study in which each participant gets the treatments one
after another, and so serves as their own comparison.

pilot study, pilot studies, pilot trial: A small first study that tests whether a larger one is feasible. It is not
designed to settle whether a treatment works.

observational study, observational studies: A study that records what happens to people without assigning a treatment.
It can show that two things go together, but by itself not that one causes the other.

cohort study, cohort studies: A study that follows a group of people over time and compares those who differ in some
way, without assigning a treatment.

case-control study, case-control studies: A study that starts with people who have a condition and looks back at how
they differed from similar people who do not.

systematic review, systematic reviews: A summary of all the studies on one question, which are searched for and
appraised by rules laid down beforehand.

meta-analysis, meta-analyses: A calculation that combines the results of several studies into one estimate.

statistically significant, statistical significance, significant, significantly: A difference is statistically
significant if one so large would seldom arise by chance alone. That does not say whether it is large enough to matter,
and a result that is not significant does not show that there is no difference.

p-value, p-values: How likely a difference at least as large as the one found would be if there were in truth none. The
smaller it is, the harder the result is to explain by chance.

confidence interval, confidence intervals: The range of true values that fit a study's data. The wider it is, the less
precise the result.

absolute risk, absolute risks: The share of the people in a group to whom something happens within a given time.

relative risk, risk ratio: The risk in one group divided by the risk in another. It does not say how common the event
is.

odds ratio, odds ratios: The odds of an event in one group divided by the odds in another. For common events it looks
more extreme than the relative risk.

hazard ratio, hazard ratios: The rate at which an event occurs over time in one group, divided by that rate in another.

number needed to treat: How many people have to get a treatment for one more of them to benefit than would without it.

primary outcome, primary outcomes, primary endpoint, main outcome: The measure that the researchers chose beforehand to
answer a study's main question.

surrogate outcome, surrogate outcomes, surrogate endpoint: A measurement, such as a blood value, that stands in for what
matters to people, such as symptoms or survival. It can change without their being better off.

subgroup analysis, subgroup analyses, subgroup, subgroups: A look at only some of the participants, such as the younger
ones. Since many such comparisons can be made, differences found this way, above all in small groups, are often due to
chance.

intention to treat, intention-to-treat analysis: An analysis that counts all participants in the group to which they
were assigned, even if they stopped or changed the treatment.

adverse event, adverse events: Any health problem that occurs during a study, whether or not the treatment caused it.

bias: A flaw in how a study is planned, run or reported that pushes its results in one direction.

confounding, confounder, confounders: Two things seem to be linked because a further one, such as age, influences both.

median: The middle value when all values are put in order: as many lie above it as below.

standard deviation: A measure of how widely single values are spread around their average.

conflict of interest, conflicts of interest, competing interests: A tie, such as payment from a manufacturer, that could
sway how researchers run a study or report it.
`;

const GERMAN = `
randomisierte Studie, randomisierten Studie, randomisierte Studien, randomisierten Studien, randomisiert, randomisierte,
randomisierten: Eine Studie, in der der Zufall entscheidet, wer welche Behandlung bekommt. So gleichen sich die Gruppen
zu Beginn und lassen sich fair vergleichen.

Kontrollgruppe, Kontrollgruppen, Vergleichsgruppe: Die Teilnehmenden, die nicht die geprüfte Behandlung bekommen. Sie
erhalten ein Placebo, eine andere Behandlung oder keine und dienen dem Vergleich.

Placebo, Placebos, placebokontrolliert, placebokontrollierte, placebokontrollierten: Eine Scheinbehandlung, die aussieht
wie die echte, aber keinen Wirkstoff enthält.

Placeboeffekt, Placeboeffekts: Eine Veränderung, die von der Erwartung an eine Behandlung kommt und nicht von dem, was
diese enthält.

Verblindung, verblindet, verblindete, verblindeten: Teilnehmende oder Forschende erfahren nicht, wer welche Behandlung
bekommt, damit ihre Erwartungen das Ergebnis nicht beeinflussen.

doppelblind, doppelblinde, doppelblinden, Doppelblindstudie: Weder die Teilnehmenden noch die Forschenden, die sie
behandeln oder untersuchen, wissen, wer welche Behandlung bekommt.

offene Studie, offenen Studie, unverblindet: Eine Studie, in der Teilnehmende und Forschende wissen, wer welche
Behandlung bekommt. Ihre Erwartungen können deshalb das Ergebnis beeinflussen.

Crossover-Studie, Crossover-Studien, Cross-over-Studie: Eine Studie, in der alle Teilnehmenden die Behandlungen
nacheinander bekommen und so mit sich selbst verglichen werden.

Pilotstudie, Pilotstudien: Eine kleine erste Studie, die prüft, ob eine größere machbar ist. Sie ist nicht darauf
angelegt zu klären, ob eine Behandlung wirkt.

Beobachtungsstudie, Beobachtungsstudien: Eine Studie, die festhält, wie es Menschen ergeht, ohne ihnen eine Behandlung
zuzuteilen. Sie kann einen Zusammenhang zeigen, für sich allein aber keine Ursache.

Kohortenstudie, Kohortenstudien: Eine Studie, die eine Gruppe von Menschen über längere Zeit begleitet und nach ihren
Merkmalen vergleicht, ohne eine Behandlung zuzuteilen.

Fall-Kontroll-Studie, Fall-Kontroll-Studien: Eine Studie, die von Erkrankten ausgeht und rückblickend fragt, worin sie
sich von ähnlichen Menschen ohne die Krankheit unterschieden.

systematische Übersichtsarbeit, systematischen Übersichtsarbeit, systematische Übersichtsarbeiten: Eine Zusammenfassung
aller Studien zu einer Frage, die nach vorher festgelegten Regeln gesucht und bewertet werden.

Metaanalyse, Metaanalysen, Meta-Analyse: Eine Berechnung, die die Ergebnisse mehrerer Studien zu einem Schätzwert
zusammenführt.

statistisch signifikant, signifikant, signifikante, signifikanten, signifikanter, statistisch gesichert: Ein Unterschied
ist statistisch signifikant, wenn er in dieser Größe nur selten durch Zufall entstünde. Ob er im Alltag zählt, sagt das
nicht, und ein nicht signifikantes Ergebnis zeigt nicht, dass es keinen Unterschied gibt.

p-Wert, p-Werte: Er gibt an, wie wahrscheinlich ein mindestens so großer Unterschied wäre, wenn es in Wahrheit keinen
gäbe. Je kleiner er ist, desto schlechter lässt sich das Ergebnis mit Zufall erklären.

Konfidenzintervall, Konfidenzintervalle, Vertrauensbereich: Der Bereich der wahren Werte, die zu den Daten einer Studie
passen. Je breiter er ist, desto ungenauer ist das Ergebnis.

absolutes Risiko, absolute Risiko, absoluten Risiko: Der Anteil der Menschen einer Gruppe, bei denen in einer bestimmten
Zeit ein Ereignis eintritt.

relatives Risiko, relative Risiko, relativen Risiko: Das Risiko in einer Gruppe, geteilt durch das in einer anderen. Wie
häufig das Ereignis ist, sagt es nicht.

Odds Ratio, Chancenverhältnis: Die Chance auf ein Ereignis in einer Gruppe, geteilt durch die in einer anderen. Bei
häufigen Ereignissen fällt sie extremer aus als das relative Risiko.

Hazard Ratio: Die Rate, mit der ein Ereignis im Lauf der Zeit in einer Gruppe eintritt, geteilt durch die Rate in einer
anderen.

Number needed to treat, Anzahl der notwendigen Behandlungen: So viele Menschen müssen eine Behandlung bekommen, damit
einer mehr einen Nutzen hat als ohne sie.

primärer Endpunkt, primäre Endpunkt, primären Endpunkt, Hauptzielgröße: Die Messgröße, die die Forschenden vorab gewählt
haben, um die Hauptfrage einer Studie zu beantworten.

Surrogatendpunkt, Surrogatendpunkte, Ersatzmessgröße: Ein Messwert, etwa aus dem Blut, der für das steht, was Menschen
wichtig ist, wie Beschwerden oder Überleben. Er kann sich ändern, ohne dass es ihnen besser geht.

Untergruppenanalyse, Untergruppe, Untergruppen, Subgruppe, Subgruppenanalyse: Die Auswertung nur eines Teils der
Teilnehmenden, etwa der jüngeren. Weil sich viele solche Vergleiche anstellen lassen, sind Funde in Untergruppen, vor
allem in kleinen, oft Zufall.

Intention-to-treat-Analyse, Intention-to-treat: Eine Auswertung, die alle Teilnehmenden in der Gruppe zählt, der sie
zugeteilt wurden, auch wenn sie die Behandlung abgebrochen oder gewechselt haben.

unerwünschtes Ereignis, unerwünschte Ereignisse, unerwünschten Ereignisse, unerwünschten Ereignissen: Jedes
gesundheitliche Problem, das während einer Studie auftritt, ob die Behandlung es verursacht hat oder nicht.

Verzerrung, Verzerrungen, Bias: Ein Fehler in Planung, Durchführung oder Bericht einer Studie, der ihre Ergebnisse in
eine Richtung verschiebt.

Störfaktor, Störfaktoren: Ein Merkmal wie das Alter, das zwei Dinge zugleich beeinflusst und so einen Zusammenhang
zwischen ihnen vortäuschen kann.

Median: Der mittlere Wert, wenn man alle Werte der Größe nach ordnet: Gleich viele liegen darüber wie darunter.

Standardabweichung: Ein Maß dafür, wie weit die einzelnen Werte um ihren Durchschnitt streuen.

Interessenkonflikt, Interessenkonflikte, Interessenkonflikten: Eine Verbindung, etwa Geld von einem Hersteller, die
beeinflussen könnte, wie Forschende eine Studie durchführen oder darstellen.
`;

/** The terms of method that come with Nightdesk, for a language tag. There are none but in English and German. */
export function shippedTerms(language: string): Definition[] {
  const text = { en: ENGLISH, de: GERMAN }[language.split("-")[0] ?? ""] ?? "";
  const terms = readDefinitions(language === "de-CH" ? text.replaceAll("ß", "ss") : text);
  if (refused(terms)) throw new Error(terms.message);
  return terms;
}
