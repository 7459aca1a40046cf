import {
  type Block,
  type CockpitPage,
  type Context,
  DAY,
  effect,
  enqueue,
  extension,
  invoke,
  liveArticle,
  operation,
  postSigned,
  recall,
  refusal,
  refused,
  settingsSection,
  webhookSecret,
  z,
} from "../extensions/index.ts";

const settings = settingsSection("announcements", {
  webhook: z
    .url({ protocol: /^https$/, error: "use an https address" })
    .max(500)
    .optional()
    .describe("Gets one signed request for each new article that is live."),
});

/** Social tools do not deduplicate, so a request whose answer was lost is not repeated. */
const announcement = effect({
  kind: "announcement",
  payload: z.object({ path: z.string() }),
  lifetimeMs: 3 * DAY,
  switches: ["social"],
  async attempt(ctx, { path }, { id }) {
    const live = await liveArticle(ctx, path);
    if (!live) return { state: "failed", reason: "The article left the site before it was announced." };
    return postSigned(ctx, settings.of(ctx).webhook, { id, event: "article.live", ...live });
  },
});

const showSecret = operation({
  name: "announcement_secret",
  summary: "Show the secret with which the announcements' receiver checks signatures.",
  callers: ["operator"],
  role: "admin",
  reads: true,
  personAt: () => "extensions/announcements",
  input: z.object({}),
  output: z.object({ secret: z.string() }),
  async run(ctx) {
    const { webhook } = settings.of(ctx);
    if (!webhook) return refusal("NO_WEBHOOK", "There is no webhook. Set announcements.webhook in the settings.");
    return { secret: webhookSecret(ctx, webhook) };
  },
});

async function page(ctx: Context): Promise<CockpitPage> {
  const { webhook } = settings.of(ctx);
  if (!webhook) {
    const text = "Set announcements.webhook in the settings";
    return { blocks: [{ type: "link", label: "Nothing is announced", text, page: "documents" }] };
  }
  const blocks: Block[] = [
    { type: "link", label: `Sent to ${new URL(webhook).host}`, text: "Each is listed in the outbox", page: "outbox" },
    { type: "link", label: "Pausing", text: "The social switch holds them back", page: "switches" },
  ];
  const shown = await invoke(ctx, showSecret, {});
  if (refused(shown)) return { blocks };
  const html = `<details><summary>Show it</summary><code>${shown.secret}</code></details>`;
  return { blocks: [...blocks, { type: "html", label: "The secret for checking signatures", html }] };
}

export const announcementsArea = extension({
  name: "announcements",
  summary: "One signed request tells your social tools of each new article that is live.",
  settings,
  operations: [showSecret],
  effects: [announcement],
  switches: [{ name: "social", summary: "Announcements of live articles." }],
  page,
  onNewArticle: (ctx, { id, path }) => Boolean(settings.of(ctx).webhook) && enqueue(ctx, announcement, id, { path }),
  onTakedown: (ctx, id) => recall(ctx, announcement, id),
});
