import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Assignment, type Image, images } from "../../../d1/schema/editorial.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { claimDaily, today, usedOf } from "../../base/tallies.ts";
import { endTrouble, reportTrouble } from "../../governance/troubles/troubles.ts";
import { asWork } from "../../model/ask.ts";
import { reserve, settle } from "../../model/meter.ts";
import { dollarsToMicro } from "../../model/prices.ts";
import { storeStep } from "../../model/transcript.ts";
import type { Ask, Routine } from "../../runs/playbooks/routine.ts";
import { phraseRefusal } from "../draft.ts";
import { besideFaults } from "../fact-check/beside.ts";
import { checkedClaims } from "../fact-check/results.ts";
import { articleWords } from "../format/article-words.ts";
import { generateImage } from "../images/gemini.ts";
import { imageById, imageKey, storeCover, storeImage, WEBP } from "../images/images.ts";
import { currentOf, deskSettingsOf } from "../pipeline/assignments.ts";
import { isPlanned, type Made, workStage } from "../pipeline/stage-work.ts";

const IMAGES = "images";
const GEMINI_REFUSES = { kind: "gemini" };
/** After so many failed attempts an article gets a cover instead of waiting for Gemini. */
const PATIENCE = 2;

const anAlt = z.string().trim().min(1).max(300);
const brief = z.object({ prompt: z.string().min(1).max(2000), alt: anAlt });
const inspection = z.object({
  lettering: z.boolean(),
  altFits: z
    .boolean()
    .optional()
    .describe("Whether `alt` says only what can be seen here, and names no real event, person, place or result"),
});

/** A refusal with this code is answered with a cover. */
const COVER = "COVER";
const allMade = ({ settings }: Context) => refusal(COVER, `Today's ${settings.images.perDay} images are made.`);

/** In place of an alt text that did not pass. */
const plainAlt = ({ settings }: Context) => articleWords(settings.language).generatedImage;

async function writeBrief(
  ctx: Context,
  row: Assignment,
  ask: Ask,
): Promise<Pick<Image, "prompt" | "origin"> | Refusal> {
  const { id: articleId, article } = await currentOf(ctx, row);
  const { title, description, language } = article.meta;
  const answer = await ask(asWork({ job: "brief", title, description, language, wish: row.wish ?? undefined }), brief);
  if (refused(answer)) return answer;
  if (phraseRefusal(ctx, answer.alt)) return refusal(COVER, "The alt text held a forbidden phrase.");
  const faults = besideFaults({ place: "alt", text: answer.alt }, language, await checkedClaims(ctx, row.checkId));
  const alt = faults.length > 0 ? plainAlt(ctx) : answer.alt;
  return (
    (await ctx.commit(ctx.store.insert(images, { ...answer, alt, id: row.imageId, articleId }))) ?? {
      ...answer,
      origin: null,
    }
  );
}

async function generate(ctx: Context, run: Run, row: Assignment, prompt: string): Promise<Refusal | undefined> {
  const { model, dollars } = ctx.settings.images[row.imageTier];
  const place = claimDaily(ctx, IMAGES, ctx.settings.images.perDay, allMade(ctx));
  const charge = await reserve(ctx, model, dollarsToMicro(ctx.settings, dollars), place);
  if (refused(charge)) return charge;

  const at = ctx.now();
  const made = await generateImage(ctx.ports, model, prompt);
  // An interrupted attempt can get its answer late, and must not replace bytes that have been judged meanwhile.
  const isFirst = !(await imageById(ctx, row.imageId))?.origin;
  const unreadable = "bytes" in made && isFirst ? await storeImage(ctx, row.imageId, made.bytes) : undefined;
  const { failure, reason } =
    "failure" in made ? made : { failure: unreadable && ("blocked" as const), reason: unreadable?.message };
  const cost = failure === "busy" || failure === "refused" ? 0 : charge.reserved;
  await settle(ctx, charge, cost, [
    await storeStep(
      ctx,
      { kind: "model", name: model, result: failure ?? "image", at, cost },
      { sent: prompt, error: reason },
    ),
    !failure && ctx.store.update(images, { origin: "generated" }, eq(images.id, row.imageId)),
    !failure && endTrouble(ctx, GEMINI_REFUSES),
    failure === "refused" &&
      reportTrouble(ctx, {
        ...GEMINI_REFUSES,
        lasting: true,
        title: "Gemini refuses our calls, so articles get covers",
        detail: reason ?? "",
        cure: "Check GEMINI_API_KEY, its billing, and the models under images in the settings.",
      }),
  ]);
  if (!failure) return undefined;
  const passing = (failure === "busy" || failure === "lost") && run.failures < PATIENCE;
  return refusal(passing ? "IMAGES_UNAVAILABLE" : COVER, `Gemini gave no image: ${reason}`);
}

/** Has a model look for lettering, and check the alt text that another call wrote. */
async function inspect(ctx: Context, row: Assignment, ask: Ask): Promise<Made | Refusal> {
  const file = await ctx.files.get(imageKey(row.imageId));
  if (!file) throw new Error(`${imageKey(row.imageId)} is missing from the bucket`);
  const data = Buffer.from(await file.bytes()).toString("base64");
  const text = asWork({ job: "inspect", alt: (await imageById(ctx, row.imageId))?.alt });
  const seen = await ask(
    [
      { type: "image", source: { type: "base64", media_type: WEBP, data } },
      { type: "text", text },
    ],
    inspection,
  );
  if (refused(seen)) return seen;
  if (seen.lettering) return refusal(COVER, "The image that Gemini made has lettering in it.");
  return {
    summary: "Made an image, and found no lettering in it.",
    event: { type: "illustrated", vetted: true },
    writes: !seen.altFits && ctx.store.update(images, { alt: plainAlt(ctx) }, eq(images.id, row.imageId)),
  };
}

/** Each step is stored as it is done, so another attempt goes on after the last. */
async function illustrate(ctx: Context, run: Run, row: Assignment, ask: Ask): Promise<Made | Refusal> {
  const begun = await imageById(ctx, row.imageId);
  if (!begun?.origin) {
    if (!ctx.ports.config.GEMINI_API_KEY) return refusal(COVER, "GEMINI_API_KEY is not set.");
    if ((await usedOf(ctx, { name: IMAGES, period: today(ctx) })) >= ctx.settings.images.perDay) return allMade(ctx);
    const image = begun ?? (await writeBrief(ctx, row, ask));
    const no = refused(image) ? image : await generate(ctx, run, row, image.prompt);
    if (no) return no;
  }
  if (!deskSettingsOf(ctx, row).gates.image) return inspect(ctx, row, ask);
  return { summary: "Made an image for a person to judge.", event: { type: "illustrated", vetted: false } };
}

async function cover(ctx: Context, row: Assignment, why: string): Promise<Made | Refusal> {
  const drawn = await storeCover(ctx, row.articleId ?? "", row.imageId, why);
  if (refused(drawn)) return drawn;
  return {
    summary: `Drew a cover. ${why}`,
    event: { type: "illustrated", vetted: true },
    changes: { imageId: drawn.id },
    writes: drawn.write,
  };
}

export const illustrator: Routine = {
  name: "illustrate",
  summary: "Makes the hero image of an article that has passed its fact check.",
  reach: "none",
  canWait: isPlanned,
  run: (ctx, run, ask) =>
    workStage(ctx, run, async (row) => {
      const image = await illustrate(ctx, run, row, ask);
      const made =
        refused(image) && [COVER, "MODEL_REFUSED"].includes(image.code) ? await cover(ctx, row, image.message) : image;
      return refused(made) ? made : { ...made, changes: { ...made.changes, wish: null } };
    }),
};
