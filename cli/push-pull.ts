import { connect, type GlobalOptions } from "./client.ts";
import { CommandError, printResult } from "./output.ts";
import { checkedProject, foundingFiles, projectFiles } from "./project.ts";
import { pull, push, reportSynced } from "./sync.ts";

export async function pushFolder(options: GlobalOptions & { force?: boolean }): Promise<void> {
  const files = await projectFiles(process.cwd());
  if (files.length === 0)
    throw new CommandError("There is no settings.yaml, playbooks/ or rules/ here. Run this in your project's folder.");
  printResult({ items: await push(await connect(options), files, options.force) }, options.json);
}

export async function pullFolder(options: GlobalOptions & { force?: boolean }): Promise<void> {
  printResult({ items: await pull(await connect(options), process.cwd(), options.force) }, options.json);
}

export async function addOwner(id: string, options: GlobalOptions & { project?: string }): Promise<void> {
  const documents = await checkedProject(process.cwd());
  const client = await connect({ ...options, owner: id });
  const added = await client.call<object>("owner_add", {
    id,
    project: options.project,
    documents: foundingFiles(documents),
  });
  (await push(client, documents)).forEach(reportSynced);
  printResult(added, options.json);
}
