/** The binding that reaches the database's object, beside the D1 binding that the product uses. */
export const OBJECT_BINDING = "DB_OBJECT";

/** Miniflare names the object, and so its file, after the binding. */
export const OBJECT_NAME = "DB";

export interface Query {
  sql: string;
  params?: unknown[];
}

export type Answer =
  | { success: true; results: unknown; meta: { duration: number; rows_read: number; rows_written: number } }[]
  | { success: false; error: string };
