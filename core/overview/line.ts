import { z } from "zod";

/** One thing by its title, as the day and the search list it. */
export const line = z.object({
  title: z.string(),
  detail: z.string(),
  at: z.date().nullable(),
  page: z.string().describe("Its page in the cockpit"),
});
export type Line = z.infer<typeof line>;
