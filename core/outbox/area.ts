import { eq } from "drizzle-orm";
import { z } from "zod";
import { OUTBOX_STATES, outbox } from "../../d1/schema/outbox.ts";
import { operation } from "../base/operation.ts";
import type { Area } from "../base/parts.ts";
import { pageOf, paging } from "../base/shapes.ts";
import { outboxSweep, resumeEffects } from "./sweep.ts";

export const listOutbox = operation({
  name: "outbox_list",
  summary: "List what was sent out or waits to be, each with the reason why it waits or failed.",
  callers: ["operator"],
  reads: true,
  input: z.object({ state: z.enum(OUTBOX_STATES).optional(), ...paging }),
  output: pageOf(
    z.object({
      id: z.string(),
      kind: z.string(),
      state: z.enum(OUTBOX_STATES),
      attempts: z.int(),
      reason: z.string().nullable(),
      createdAt: z.date(),
      dueAt: z.date().nullable(),
    }),
  ),
  run: (ctx, input) => ctx.store.page(outbox, input, input.state && eq(outbox.state, input.state)),
});

export const outboxArea: Area = { operations: [listOutbox], sweeps: [outboxSweep], waiters: [resumeEffects] };
