import type { Area } from "../base/parts.ts";
import { showDay } from "./day.ts";
import { searchAll } from "./search.ts";

export const overviewArea: Area = { operations: [showDay, searchAll] };
