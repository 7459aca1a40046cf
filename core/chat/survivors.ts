import { chatFiles, chatJobs, chatMessages, conversations, matrixRooms, receipts } from "../../d1/schema/chat.ts";
import type { Survivor } from "../../d1/swap.ts";

/** What was said stays said. A chat also deletes its older files as it goes, so its rows could not go back. */
export function chatSurvivors(): Survivor[] {
  const said = [conversations, chatMessages, chatJobs, chatFiles, receipts];
  return [{ table: matrixRooms, keeps: "table" }, ...said.map((table): Survivor => ({ table, keeps: "rows" }))];
}
