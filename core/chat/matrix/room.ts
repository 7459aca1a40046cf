import { eq } from "drizzle-orm";
import { type MatrixRoom, matrixRooms } from "../../../d1/schema/chat.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { ENCRYPTION, type MatrixEvent, roomState, TOMBSTONE } from "./client.ts";

/** The connection to the room that the settings name, if there is one. */
export function connectedRoom(ctx: Context): Promise<MatrixRoom | undefined> {
  return ctx.store.one(matrixRooms, eq(matrixRooms.room, ctx.settings.matrix.room ?? ""));
}

const settingIn = (events: MatrixEvent[], type: string) =>
  events.find((event) => event.type === type && event.state_key === "")?.content;

/** Why the desk can hear nothing more in a room with these events; undefined if it can. Neither change can be undone. */
export function deafRefusal(events: MatrixEvent[]): Refusal | undefined {
  if (settingIn(events, ENCRYPTION))
    return refusal("ROOM_ENCRYPTED", "The room is encrypted, so the desk cannot read it. Make one without.");
  if (settingIn(events, TOMBSTONE))
    return refusal(
      "ROOM_REPLACED",
      "The room was upgraded. Invite the desk to the new one, and set matrix.room to its id.",
    );
}

/** Why a room with this state is not for these users alone; undefined if it is. */
function privacyRefusal(state: MatrixEvent[], users: string[]): Refusal | undefined {
  const strangers = state
    .filter(
      ({ type, content }) =>
        type === "m.room.member" && (content.membership === "join" || content.membership === "invite"),
    )
    .flatMap(({ state_key: user = "" }) => (users.includes(user) ? [] : user));
  const no = (message: string) => refusal("ROOM_NOT_PRIVATE", message);
  if (settingIn(state, "m.room.join_rules")?.join_rule !== "invite")
    return no("The room is open to others. Make it invite-only.");
  if (settingIn(state, "m.room.history_visibility")?.history_visibility === "world_readable")
    return no("Anybody can read the room's history. Limit it to members.");
  if (strangers.length > 0)
    return no(`In the room, but not among matrix.senders: ${strangers.join(", ")}. Remove them, or add them there.`);
}

/** Why nothing may be said in a room now; undefined if it is private. */
export async function roomRefusal(
  ctx: Context,
  { room, user }: Pick<MatrixRoom, "room" | "user">,
): Promise<Refusal | undefined> {
  const state = await roomState(ctx, room);
  if (refused(state)) return state;
  return deafRefusal(state) ?? privacyRefusal(state, [user, ...Object.keys(ctx.settings.matrix.senders)]);
}
