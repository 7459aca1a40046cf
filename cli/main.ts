import { asCommandError, printable, printJson } from "./output.ts";
import { buildProgram } from "./program.ts";

const program = await buildProgram(process.argv[2]);

process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

try {
  await program.parseAsync();
} catch (thrown) {
  const error = asCommandError(thrown);
  if (!error) throw thrown;
  if (program.opts().json) printJson({ error: error.message, code: error.code });
  console.error(printable(error.message));
  process.exitCode = 1;
}
