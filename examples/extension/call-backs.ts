import {
  collection,
  effect,
  enqueue,
  extension,
  hasRole,
  IDLE,
  newId,
  operation,
  postSigned,
  said,
  settingsSection,
  z,
} from "nightdesk";

const settings = settingsSection("callBacks", { webhook: z.url().optional() });
const wish = z.object({ email: z.email(), about: z.string().min(1).max(200) });
const wishes = collection("call-backs", wish, { person: ({ email }) => email });

const add = operation({
  name: "callback_add",
  summary: "Note that somebody wants to be called back.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: wish,
  output: said,
  run: async (ctx, input) => (await ctx.commit(wishes.put(ctx, newId("cb"), input))) ?? { message: "Noted." },
});

const post = effect({
  kind: "call-back",
  payload: wish,
  attempt: (ctx, payload) => postSigned(ctx, settings.of(ctx).webhook, payload),
});

export const callBacks = extension({
  name: "call-backs",
  summary: "Collects wishes to be called back, and passes them to the office each morning.",
  settings,
  operations: [add],
  effects: [post],
  tasks: [
    {
      name: "call-back-sender",
      summary: "Passes the wishes to be called back to the office.",
      schedule: "0 7 * * MON-FRI",
      async execute(ctx) {
        const { items } = await wishes.list(ctx);
        if (items.length === 0 || !settings.of(ctx).webhook) return IDLE;
        const writes = items.map(({ id, value }) => [enqueue(ctx, post, id, value), wishes.delete(ctx, id)]);
        return { state: "done", summary: `Passed on: ${items.length}.`, writes };
      },
    },
  ],
  async page(ctx) {
    const { items } = hasRole(ctx.actor, "editor") ? await wishes.list(ctx) : { items: [] };
    const waiting = items.map(({ value }) => ({ text: value.email, note: value.about }));
    return {
      blocks: [{ type: "list", label: "Waiting", items: waiting }],
      actions: [{ label: "Add a wish", operation: add.name, input: {} }],
    };
  },
});
