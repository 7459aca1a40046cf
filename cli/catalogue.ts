import type { z } from "zod";
import { compiledConfig, INVALID_CONFIG } from "./config.ts";
import { CommandError, printable } from "./output.ts";
import { remembered } from "./remembered.ts";

export type Field = z.core.JSONSchema.BaseSchema & { upload?: boolean };

/** All that the command line needs to know of an operation. */
export interface Listed {
  name: string;
  summary: string;
  fields: Record<string, Field>;
  required: string[];
}

function listed(config?: string): Promise<Listed[]> {
  return remembered(["catalogue", config], async () => (await import("./engine.ts")).listOperations(config));
}

/** The operations that an operator may call. A broken config takes only its own away, so that the kill switch still works. */
export function catalogue(): Promise<Listed[]> {
  return compiledConfig(process.cwd())
    .then(listed)
    .catch((error: unknown) => {
      if (!(error instanceof CommandError && error.code === INVALID_CONFIG)) throw error;
      console.error(printable(`${error.message}\nThe commands of your extensions are left out.`));
      return listed();
    });
}
