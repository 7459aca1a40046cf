import { z } from "zod";
import { roleRefusal } from "../base/actor.ts";
import { notFound, operation } from "../base/operation.ts";
import type { Area } from "../base/parts.ts";
import { refused } from "../base/refusal.ts";
import { aName, pageOf, sliceOf, slicing } from "../base/shapes.ts";
import { view } from "../governance/approvals/view.ts";
import { currentTroubles } from "../governance/troubles/troubles.ts";
import type { TranscriptRule } from "../runs/transcript-access.ts";
import { recordsHolding } from "./collection.ts";
import { EXTENSION_ERROR } from "./extension.ts";

const listed = z.object({ name: z.string(), summary: z.string() });

export const listExtensions = operation({
  name: "extension_list",
  summary: "List the extensions, each with the parts of it that have thrown an error within a day.",
  callers: ["operator"],
  reads: true,
  input: z.object(slicing),
  output: pageOf(listed.extend({ failing: z.array(z.string()) })),
  async run(ctx, slice) {
    const troubles = await currentTroubles(ctx, EXTENSION_ERROR);
    const failing = (name: string) => troubles.filter(({ subject }) => subject === name).map(({ cause }) => cause);
    const items = ctx.parts("extensions").map(({ name, summary }) => ({ name, summary, failing: failing(name) }));
    return sliceOf(items, slice);
  },
});

export const showExtension = operation({
  name: "extension_show",
  summary: "Show an extension's page.",
  callers: ["operator"],
  reads: true,
  input: z.object({ name: aName }),
  output: listed.extend(view.pick({ blocks: true, actions: true }).shape),
  async run(ctx, { name }) {
    const found = ctx.parts("extensions").find((one) => one.name === name);
    if (!found) return notFound("extension", name);
    const page = (await found.page?.(ctx)) ?? { blocks: [] };
    return refused(page) ? page : { ...page, name, summary: found.summary };
  },
});

/** Nothing says what an extension's code has put before the model. */
const editorsOnly: TranscriptRule = async (ctx, { task }) => {
  const isOwn = ctx.parts("extensions").some(({ tasks }) => tasks?.some(({ name }) => name === task));
  return isOwn ? roleRefusal(ctx.actor, "editor")?.message : undefined;
};

export const extensionsArea: Area = {
  operations: [listExtensions, showExtension],
  transcriptRules: [editorsOnly],
  personalData: [recordsHolding],
};
