import { runOf } from "../base/actor.ts";
import type { Context } from "../base/context.ts";
import { invoke, type Operation } from "../base/operation.ts";
import { refusal, refused } from "../base/refusal.ts";
import { showApproval } from "../governance/approvals/operations.ts";
import { showRun } from "../runs/operations/runs.ts";
import { conversationIdOf } from "./conversations.ts";
import { PRIVATE_READS, READS } from "./delegation/delegated.ts";
import { showGate } from "./gates.ts";
import { JOB_KINDS, type JobKind } from "./job-kinds.ts";
import { describeJobs, proposeJob } from "./jobs.ts";
import type { Chat, ChatTool, Turn } from "./turns/turn.ts";

/** The model reads as a token of its person would: within their role, and with no power to decide. */
const asToken = ({ ctx, person }: Turn): Context => ctx.as({ kind: "token", id: person.id, role: person.role });

/** What was made for operators counts as private, unless it says otherwise. */
function asChatTool({ name, summary, input, reach = "private" }: Operation): Omit<ChatTool, "call"> {
  return { name, summary, input, reach };
}

function reading(operation: Operation): ChatTool {
  return { ...asChatTool(operation), call: (turn, input) => invoke(asToken(turn), operation, input) };
}

/** A room is shared, so the model does not read there what its person said in another conversation. */
const showingRun: ChatTool = {
  ...asChatTool(showRun),
  async call(turn, input) {
    const shown = await invoke(asToken(turn), showRun, input);
    const elsewhere = !refused(shown) && (conversationIdOf(shown) ?? turn.conversation.id) !== turn.conversation.id;
    return elsewhere ? refusal("FORBIDDEN", "This run is a turn of another conversation.") : shown;
  },
};

/** What the model looks at, its person is shown by code, so that they never decide on the model's account of it. */
const showingGate: ChatTool = {
  ...asChatTool(showApproval),
  summary: `${showApproval.summary} If it is open, the person is shown it too, and how to decide it.`,
  async call(turn, input) {
    const { ctx, conversation } = turn;
    const shown = await invoke(asToken(turn), showApproval, input);
    if (refused(shown)) return shown;
    const no = await ctx.commit(await showGate(ctx, conversation, shown.id, `${runOf(ctx.actor).id}:${shown.id}`));
    return no ?? { ...shown, view: { blocks: shown.view.blocks } };
  },
};

function proposing(kind: JobKind): ChatTool {
  return {
    ...asChatTool(kind.start),
    summary: `Propose this to the person, who then starts it or not: ${kind.start.summary}`,
    call: ({ ctx, conversation }, input) => proposeJob(ctx, conversation, kind, input),
  };
}

export const deskChat: Chat = {
  kind: "desk",
  summary: "Answers one message of a desk chat. It reads within its person's role, and proposes work that they start.",
  tools: [
    ...[...READS, ...PRIVATE_READS].map(
      (operation) => [showingGate, showingRun].find(({ name }) => name === operation.name) ?? reading(operation),
    ),
    ...JOB_KINDS.map(proposing),
  ],
  situation: async ({ ctx, conversation, person }) => [
    `The person has the ${person.role} role, and writes ${conversation.room ? "in Matrix, which shows plain text" : "in the cockpit"}.`,
    `Categories: ${ctx.settings.site.categories.map(({ slug }) => slug).join(", ")}.`,
    ...(await describeJobs(ctx, conversation)),
  ],
};
