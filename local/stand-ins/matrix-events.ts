import { EventEmitter } from "node:events";
import type { MatrixEvent } from "../../core/chat/matrix/client.ts";

export type Content = MatrixEvent["content"];
type Stored = MatrixEvent & { room_id: string };

/** All that has happened in a homeserver's rooms, in one order, as one account sees it. */
export class MatrixEvents {
  readonly all: Stored[] = [];
  /** Emits `event` for each new one. */
  readonly news = new EventEmitter();
  readonly #user: string;
  readonly #now: () => Date;

  constructor(user: string, now: () => Date) {
    this.#user = user;
    this.#now = now;
  }

  add(room_id: string, event: Pick<MatrixEvent, "type" | "sender" | "content" | "state_key">): string {
    const event_id = `$${crypto.randomUUID()}`;
    const origin_server_ts = Math.max(this.#now().getTime(), (this.all.at(-1)?.origin_server_ts ?? 0) + 1);
    this.all.push({ ...event, room_id, event_id, origin_server_ts });
    this.news.emit("event");
    return event_id;
  }

  /** A room's events between two positions in `all`. */
  of(room: string, { types }: { types?: string[] }, from = 0, to = this.all.length): Stored[] {
    return this.all.slice(from, to).filter((event) => event.room_id === room && (types?.includes(event.type) ?? true));
  }

  setState(room: string, type: string, content: Content, state_key = ""): void {
    this.add(room, { type, content, state_key, sender: state_key || this.#user });
  }

  stateOf(room: string): Stored[] {
    const changes = this.of(room, {}).filter((event) => event.state_key !== undefined);
    return [...new Map(changes.map((event) => [`${event.type} ${event.state_key}`, event])).values()];
  }

  membership(room: string): unknown {
    const own = this.stateOf(room).find(({ type, state_key }) => type === "m.room.member" && state_key === this.#user);
    return own?.content.membership;
  }
}
