import type { z } from "zod";
import { remembered } from "./remembered.ts";

export type Field = z.core.JSONSchema.BaseSchema & { upload?: boolean };

/** All that the command line needs to know of an operation. */
export interface Listed {
  name: string;
  summary: string;
  fields: Record<string, Field>;
  required: string[];
}

/** The operations that an operator may call. */
export function catalogue(): Promise<Listed[]> {
  return remembered("catalogue", async () => (await import("./engine.ts")).listOperations());
}
