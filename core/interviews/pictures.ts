import { z } from "zod";
import type { Interview } from "../../d1/schema/interviews.ts";
import type { Context, Write } from "../base/context.ts";
import { hashOf, idOf } from "../base/ids.ts";
import { type Refusal, refusal } from "../base/refusal.ts";
import { publishProfile } from "../directory/profiles/publish.ts";
import { HERO_WIDTHS } from "../editorial/format/hero-sizes.ts";
import { type Framing, imageKey, privateImageUrl, storeImage } from "../editorial/images/images.ts";
import { type ApprovalKind, requestApproval } from "../governance/approvals/approval.ts";

export const MAX_PICTURE_MEGABYTES = 10;

const KINDS = ["portrait", "logo"] as const;
type Kind = (typeof KINDS)[number];

const FRAMINGS: Record<Kind, Framing> = {
  portrait: { fit: "cover", gravity: "face" },
  logo: { fit: "pad", background: "#ffffff" },
};

export type Pictures = Partial<Record<Kind, Uint8Array>>;
export type PictureIds = Pick<Interview, Kind>;

const keysOf = (id: string | null) => (id === null ? [] : HERO_WIDTHS.map((width) => imageKey(id, width)));

export function pictureKeys(row: PictureIds): string[] {
  return KINDS.flatMap((kind) => keysOf(row[kind]));
}

/** Stores what was sent, and gives the interview's pictures as they are then. If one is refused, none is kept. */
export async function storePictures(ctx: Context, row: Interview, sent: Pictures): Promise<PictureIds | Refusal> {
  const ids = { portrait: row.portrait, logo: row.logo };
  for (const kind of KINDS) {
    const bytes = sent[kind];
    if (!bytes) continue;
    const id = idOf("i", row.id, kind, hashOf(bytes));
    const tooLarge = bytes.length > MAX_PICTURE_MEGABYTES * 1e6 && refusal("BAD_IMAGE", "The picture is too large.");
    const no = tooLarge || (await storeImage(ctx, id, bytes, FRAMINGS[kind]));
    ids[kind] = id;
    if (!no) continue;
    await forgetPictures(ctx, ids, row);
    return no;
  }
  return ids;
}

/** Deletes the pictures of `old` that `kept` does not have. */
export async function forgetPictures(ctx: Context, old: PictureIds, kept: PictureIds): Promise<void> {
  const doomed = pictureKeys(old).filter((key) => !pictureKeys(kept).includes(key));
  if (doomed.length > 0) await ctx.files.delete(doomed);
}

const sentLogo = z.object({ organisationId: z.string(), logo: z.string() });

/** Nobody but its sender has seen the picture, so a person looks before it is public. */
export const logoApproval: ApprovalKind<z.infer<typeof sentLogo>> = {
  kind: "logo",
  label: "Logos for profiles",
  role: "editor",
  payload: sentLogo,
  show: async (ctx, { logo }) => ({
    blocks: [
      { type: "image", label: "Sent with an interview", url: await privateImageUrl(ctx, logo), alt: "The logo" },
    ],
  }),
  approve: (ctx, { organisationId, logo }) => publishProfile(ctx, organisationId, { logo }),
  reject: async () => [],
};

export function proposeLogo(ctx: Context, { id, organisationId, logo }: Interview): Write {
  const title = "Show this logo on its profile?";
  return logo !== null && requestApproval(ctx, logoApproval, { subject: id, title, payload: { organisationId, logo } });
}
