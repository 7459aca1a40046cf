import { type Area, partsOf } from "../../base/parts.ts";
import { loosened } from "../../base/settings/loosening.ts";
import { agentTools } from "../../base/tools.ts";
import type { Problem } from "../../base/yaml-document.ts";
import type { DocumentKind, DocumentSet } from "../../governance/documents/documents.ts";
import { priceOf } from "../../model/prices.ts";
import { playbookFront, readPlaybook, rulePath } from "./playbook.ts";

function playbookProblems(body: string, { bodies, settings }: DocumentSet, areas: Area[], path: string): Problem[] {
  const { value: playbook, problems, problemAt, instructions } = readPlaybook(body);
  if (!playbook) return problems;
  const probes = [...partsOf(areas, "probes"), ...partsOf(areas, "routines")];
  const offered = probes.find(({ name }) => name === playbook.work)?.tools ?? agentTools(areas);
  const names = (list: { name: string }[]) => list.map(({ name }) => name).join(", ");
  const used = [
    ...offered.filter(({ name }) => playbook.tools.includes(name)),
    ...probes.filter(({ name }) => name === playbook.work),
  ];
  const web = [
    ...used.filter(({ reach }) => reach === "web"),
    ...(playbook.limits.searches > 0 ? [{ name: "web search" }] : []),
  ];
  const secret = used.filter(({ reach }) => reach === "private");

  const found = [
    partsOf(areas, "tasks").some(({ name }) => path === `playbooks/${name}.md`) &&
      problemAt([], "A built-in task has this name. Rename the file."),
    instructions === "" && problemAt([], "It has no instructions. Write them below the front matter."),
    !priceOf(settings, playbook.model) &&
      problemAt(
        ["model"],
        `${playbook.model} has no price. Use one of ${Object.keys(settings.prices).join(", ")}, or add it under prices in the settings.`,
      ),
    !probes.some(({ name }) => name === playbook.work) &&
      problemAt(["work"], `${playbook.work} is not a kind of work. Use one of ${names(probes)}.`),
    ...playbook.tools.map(
      (tool, n) =>
        !offered.some(({ name }) => name === tool) &&
        problemAt(["tools", n], `${tool} is not a tool. Use any of ${names(offered)}.`),
    ),
    ...playbook.rules.map(
      (rule, n) =>
        !bodies.has(rulePath(rule)) &&
        problemAt(["rules", n], `${rulePath(rule)} does not exist. Add it, or take it off this list.`),
    ),
    web.length > 0 &&
      secret.length > 0 &&
      problemAt(
        ["tools"],
        `${names(secret)} reads private data and ${names(web)} could carry it out. Split this into two playbooks.`,
      ),
  ];
  return found.filter((problem) => problem !== false);
}

export const playbookDocument: DocumentKind = {
  matches: /^playbooks\//,
  problems: playbookProblems,
  loosens: (before, after) =>
    before === undefined
      ? ["a new task, with its own tools and limits"]
      : loosened(playbookFront, readPlaybook(before).value, readPlaybook(after).value),
};
