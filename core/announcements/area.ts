import type { Area } from "../base/parts.ts";
import { announce, announcement, recallAnnouncement, showAnnouncementSecret } from "./announce.ts";

export const announcementsArea: Area = {
  operations: [showAnnouncementSecret],
  effects: [announcement],
  liveListeners: [announce],
  takedownListeners: [recallAnnouncement],
};
