import { type Client, connect, type GlobalOptions } from "../client.ts";
import { CommandError, printable, printJson, printLine } from "../output.ts";
import { backUp, backupsIn, proposeRestore, uploadBackup } from "./backup.ts";

async function ownersOf(client: Client): Promise<string[]> {
  const { items } = (await (await client.send("/api/backups/owners")).json()) as { items: { owner: string }[] };
  return items.map(({ owner }) => owner);
}

/** One site's failure keeps no other from its turn. */
async function forOwner(options: GlobalOptions, owner: string, work: () => Promise<void>): Promise<void> {
  await work().catch((error: unknown) => {
    if (!(error instanceof CommandError)) throw error;
    if (options.json) printJson({ owner, error: error.message, code: error.code });
    console.error(printable(`${owner}: ${error.message}`));
    process.exitCode = 1;
  });
}

/** `nightdesk backup`: of every site that the caller has a role at, or of `--owner`. */
export async function backUpAll(dir: string, options: GlobalOptions): Promise<void> {
  const client = await connect(options);
  const owners = options.owner ? [options.owner] : await ownersOf(client);
  if (owners.length === 0) throw new CommandError("You have no role at any site here. Ask an admin.", "FORBIDDEN");
  for (const owner of owners)
    await forOwner(options, owner, async () => {
      const made = await backUp(client.at(owner), dir);
      printLine(options, made, `${owner}: ${made.rows} rows and ${made.files} files in ${made.folder}`);
    });
}

/** `nightdesk restore`: of every site in the folder, or of `--owner`. */
export async function restoreAll(source: string, options: GlobalOptions): Promise<void> {
  const client = await connect(options);
  const propose = async (at: Client, id: string) => {
    const proposed = await proposeRestore(at, id);
    printLine(
      options,
      { owner: at.owner, ...proposed },
      `Nothing has changed yet. An admin approves the restore at ${proposed.inbox}`,
    );
  };
  if (/^b_[0-9a-f]+$/.test(source)) return propose(client, source);
  const found = (await backupsIn(source)).filter(({ owner }) => owner === (options.owner ?? owner));
  if (found.length === 0)
    throw new CommandError(
      `${source} holds no complete backup${options.owner ? ` of ${options.owner}` : ""}. Give the folder that nightdesk backup wrote.`,
      "NOT_FOUND",
    );
  const present = await ownersOf(client);
  for (const { owner, project, folder } of found)
    await forOwner(options, owner, async () => {
      console.error(printable(`Uploading ${folder}`));
      if (!present.includes(owner)) await client.call("owner_add", { id: owner, project });
      await propose(client.at(owner), await uploadBackup(client.at(owner), folder));
    });
}
